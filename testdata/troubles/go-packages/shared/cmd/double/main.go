package main

import "os"

func main() {
	os.Stdout.WriteString("4") // in the program
}
