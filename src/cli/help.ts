export const HELP = `Encrypts and decrypts files of any size.

Usage:
  fleetcipher keygen  [-o FILE]
  fleetcipher encrypt (-k KEYFILE | -p | --passphrase-file FILE) [OPTIONS] [IN]
  fleetcipher decrypt [-k KEYFILE | --passphrase-file FILE] [OPTIONS] [IN]
  fleetcipher info

A key gives a Cobblestone file, and a passphrase gives an age file. With neither,
decrypt asks for the passphrase. IN and OUT default to standard input and output.

Options:
  -k, --key KEYFILE           Read the key from KEYFILE, in hex or base64
  -p, --passphrase            Ask for a passphrase on the terminal
      --passphrase-file FILE  Read the passphrase from FILE
      --context TEXT          With -k: bind the file to TEXT, which decrypt needs too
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

Exit status: 0 on success, 1 on failure, 2 for a mistake in the command line.
`;
