module fleetcipher-bench-peer

go 1.26.8

require github.com/aead/chacha20 v0.0.0-20180709150244-8b13a72661da

require golang.org/x/sys v0.51.0 // indirect
