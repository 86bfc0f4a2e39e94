// The Go peer. Each line of input is "BYTES CALLS". The answer is the nanoseconds that so many calls
// took, and then the ciphertext of BYTES zeros in hex.
package main

import (
	"bytes"
	"fmt"
	"time"

	"github.com/aead/chacha20"
)

func main() {
	key, nonce := bytes.Repeat([]byte{1}, 32), bytes.Repeat([]byte{2}, 12)
	var size, calls int
	for {
		if _, err := fmt.Scan(&size, &calls); err != nil {
			return
		}
		input, output := make([]byte, size), make([]byte, size)
		start := time.Now()
		for range calls {
			chacha20.XORKeyStream(output, input, nonce, key)
		}
		fmt.Printf("%d %x\n", time.Since(start).Nanoseconds(), output)
	}
}
