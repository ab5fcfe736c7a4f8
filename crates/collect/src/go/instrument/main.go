// Instrument writes copies of a project's files with calls to the probe package in them, and an
// overlay through which the go command builds the copies. Every line keeps its number.
//
// Go's own coverage counts whole blocks, and can be read only when a test binary ends well.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// request is read from standard input.
type request struct {
	Folder        string          // where the copies go
	ProbeFiles    []string        // the probe package, without its settings
	ProcessFolder string          // a setting of the probe package
	ProbeFolder   string          // where the probe package seems to be
	ProbeImport   string          // its import path
	Files         []string        // sources and tests
	Measured      map[string]bool // the files whose statements get probes
}

// table says where each probe and each function is.
type table struct {
	Files     []string        `json:"files"`
	Probes    []*[4]int       `json:"probes"`    // file, first line, last line, 0; nil for no line
	Functions [][]interface{} `json:"functions"` // file, first line, last line, name
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	var job request
	if err := json.NewDecoder(os.Stdin).Decode(&job); err != nil {
		return err
	}
	places := table{Files: []string{}, Probes: []*[4]int{}, Functions: [][]interface{}{}}
	overlay := map[string]string{}
	replace := func(path string, text []byte) error {
		overlay[path] = filepath.Join(job.Folder, fmt.Sprintf("%d_%s", len(overlay), filepath.Base(path)))
		return os.WriteFile(overlay[path], text, 0666)
	}
	var files []*source
	for _, path := range job.Files {
		// The compiler reports an error, if a test needs the file.
		if file, err := parse(path); err == nil {
			files = append(files, file)
		}
	}
	onces := findOnces(files, &places)
	for _, file := range files {
		path := file.path
		file.listFunctions(&places)
		if strings.HasSuffix(path, "_test.go") {
			file.trackTests()
		}
		if job.Measured[path] {
			file.probeStatements(&places)
		}
		file.wrapParallelCalls()
		file.wrapOnces(onces)
		if len(file.changes) == 0 {
			continue
		}
		if err := replace(path, file.edited(job.ProbeImport)); err != nil {
			return err
		}
	}

	// A round size keeps the probe package, which all others import, in the build cache.
	capacity := 1024
	for capacity < len(places.Probes) {
		capacity *= 2
	}
	settings := fmt.Sprintf("package probe\n\nconst capacity = %d\nconst processFolder = %q\n", capacity, job.ProcessFolder)
	if err := replace(filepath.Join(job.ProbeFolder, "settings.go"), []byte(settings)); err != nil {
		return err
	}
	for _, path := range job.ProbeFiles {
		overlay[filepath.Join(job.ProbeFolder, filepath.Base(path))] = path
	}
	if err := writeJSON(filepath.Join(job.Folder, "go.json"), places); err != nil {
		return err
	}
	return writeJSON(filepath.Join(job.Folder, "overlay.json"), map[string]interface{}{"Replace": overlay})
}

func writeJSON(path string, value interface{}) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0666)
}
