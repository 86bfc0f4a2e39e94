export const HELP = `Encrypts and decrypts files of any size.

Usage:
  fleetcipher keygen  [-o FILE]
  fleetcipher encrypt SECRET [OPTIONS] [IN]
  fleetcipher decrypt [SECRET] [OPTIONS] [IN]
  fleetcipher info

A key gives a Cobblestone file, and a passphrase gives an age file. With neither,
decrypt asks for the passphrase. IN and OUT default to standard input and output.

SECRET is one of these. decrypt also takes several keys, and finds the right one.
  -k, --key KEYFILE           Read the key from KEYFILE, in hex or base64
      --key-env NAME          Read the key from the environment variable NAME
  -p, --passphrase            Ask for a passphrase on the terminal
      --passphrase-file FILE  Read the passphrase from FILE
      --passphrase-env NAME   Read the passphrase from the variable NAME

Options:
      --context TEXT          With a key: bind the file to TEXT; decrypt needs it too
  -a, --armor                 With a passphrase: encrypt to ASCII text
      --work-factor N         With a passphrase: scrypt's cost, 2^N (default 18)
      --max-work-factor N     The highest cost that decrypt accepts (default 20)
  -o, --output OUT            Write to OUT, which appears only on success
  -f, --force                 Replace OUT if it exists
  -h, --help                  Show this help
  -V, --version               Show the version

Examples:
  fleetcipher keygen -o backup.key
  tar cz photos | fleetcipher encrypt -k backup.key -o photos.tgz.enc
  fleetcipher decrypt -k backup.key photos.tgz.enc | tar xz
  fleetcipher encrypt -p -o notes.txt.age notes.txt

Exit status: 0 on success, 1 on failure, 2 for a mistake in the command line,
141 if the reader of standard output left before the end.
`;
