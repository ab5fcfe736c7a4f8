package main

import (
	"fmt"
	"go/ast"
	"path/filepath"
)

// variable is a package's variable, by the package's folder and name and its own name.
type variable [3]string

func (s *source) variable(name *ast.Ident) variable {
	return variable{filepath.Dir(s.path), s.syntax.Name.Name, name.Name}
}

// findOnces gives a probe to each sync.Once that does its work once in the life of a process: a
// package's variable whose name is never declared again or assigned to.
func findOnces(files []*source, places *table) map[variable]int {
	onces := map[variable]int{}
	declarations := map[*ast.Ident]bool{}
	for _, file := range files {
		for _, name := range file.declaredOnces() {
			declarations[name] = true
			onces[file.variable(name)] = len(places.Probes)
			places.Probes = append(places.Probes, nil)
		}
	}
	for _, file := range files {
		forget := func(names ...*ast.Ident) {
			for _, name := range names {
				if !declarations[name] {
					delete(onces, file.variable(name))
				}
			}
		}
		ast.Inspect(file.syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ValueSpec:
				forget(node.Names...)
			case *ast.FuncType:
				for _, parameter := range node.Params.List {
					forget(parameter.Names...)
				}
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					if name, ok := target.(*ast.Ident); ok {
						forget(name)
					}
				}
			}
			return true
		})
	}
	return onces
}

func (s *source) declaredOnces() (names []*ast.Ident) {
	for _, declaration := range s.syntax.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && value.Type != nil && s.textOf(value.Type) == "sync.Once" {
					names = append(names, value.Names...)
				}
			}
		}
	}
	return names
}

// wrapOnces turns once.Do(work) into once.Do(_testsift.Once(probe, work)).
func (s *source) wrapOnces(onces map[variable]int) {
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 {
			return true
		}
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || method.Sel.Name != "Do" {
			return true
		}
		if name, ok := method.X.(*ast.Ident); ok {
			if probe, ok := onces[s.variable(name)]; ok {
				s.insert(call.Args[0].Pos(), fmt.Sprintf("_testsift.Once(%d, ", probe))
				s.insert(call.Args[0].End(), ")")
			}
		}
		return true
	})
}
