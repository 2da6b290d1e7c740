// Validate checks pprof files with Google's own parser, and prints the total of each sample type.
// It exits with 1 if a file is refused.
//
//	GO111MODULE=off GOPATH=/usr/share/gocode go run tests/pprof/validate.go FILE...
package main

import (
	"fmt"
	"os"

	"github.com/google/pprof/profile"
)

func validate(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	parsed, err := profile.ParseData(data)
	if err != nil {
		return err
	}
	if err := parsed.CheckValid(); err != nil {
		return err
	}
	fmt.Printf("%s:", path)
	for i, sampleType := range parsed.SampleType {
		var total int64
		for _, sample := range parsed.Sample {
			total += sample.Value[i]
		}
		fmt.Printf(" %s/%s=%d", sampleType.Type, sampleType.Unit, total)
	}
	fmt.Println()
	return nil
}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: validate FILE...")
		os.Exit(2)
	}
	status := 0
	for _, path := range os.Args[1:] {
		if err := validate(path); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", path, err)
			status = 1
		}
	}
	os.Exit(status)
}
