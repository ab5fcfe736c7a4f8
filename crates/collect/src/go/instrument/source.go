package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"sort"
)

// source is a parsed file, and the text to put into it.
type source struct {
	path    string
	text    []byte
	tokens  *token.File
	syntax  *ast.File
	changes []change
	// Whether the changes import the testing package under a name of ours.
	importsTesting bool
}

type change struct {
	offset, removed int
	text            string
}

func parse(path string) (*source, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	syntax, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &source{path: path, text: text, tokens: files.File(syntax.Pos()), syntax: syntax}, nil
}

// insert puts text before a position, and after earlier insertions there.
func (s *source) insert(at token.Pos, text string) {
	s.replace(at, at, text)
}

func (s *source) replace(from, to token.Pos, text string) {
	s.changes = append(s.changes, change{s.tokens.Offset(from), int(to - from), text})
}

func (s *source) textOf(node ast.Node) string {
	return string(s.text[s.tokens.Offset(node.Pos()):s.tokens.Offset(node.End())])
}

// line ignores //line directives: the ranking shows the file that is on disk.
func (s *source) line(at token.Pos) int {
	return s.tokens.PositionFor(at, false).Line
}

func (s *source) edited(probeImport string) []byte {
	s.insert(s.syntax.Name.End(), fmt.Sprintf("; import _testsift %q", probeImport))
	sort.SliceStable(s.changes, func(a, b int) bool { return s.changes[a].offset < s.changes[b].offset })
	var result bytes.Buffer
	copied := 0
	for _, change := range s.changes {
		result.Write(s.text[copied:change.offset])
		result.WriteString(change.text)
		copied = change.offset + change.removed
	}
	result.Write(s.text[copied:])
	return result.Bytes()
}
