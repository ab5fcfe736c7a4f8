package main

import (
	"fmt"
	"go/ast"
	"strings"
)

// trackTests makes every function that may be a test or a subtest announce itself.
func (s *source) trackTests() {
	testing := s.testingPrefix()
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			s.trackParameter(node.Type, node.Body, testing)
		case *ast.FuncDecl:
			if node.Body == nil {
				break
			}
			name, bare := node.Name.Name, node.Type.Params.NumFields()+node.Type.Results.NumFields() == 0
			switch {
			case bare && node.Recv == nil && strings.HasPrefix(name, "Example"):
				s.insert(node.Body.Lbrace+1, fmt.Sprintf("if _testsift.Begin(%[1]q) { defer _testsift.End(%[1]q) };", name))
			case bare && node.Recv != nil && strings.HasPrefix(name, "Test"):
				s.trackSuiteMethod(node)
			default:
				s.trackParameter(node.Type, node.Body, testing)
			}
		}
		return true
	})
}

// testingPrefix is what stands before T in this file.
func (s *source) testingPrefix() string {
	for _, imported := range s.syntax.Imports {
		if imported.Path.Value == `"testing"` && imported.Name != nil {
			return strings.TrimPrefix(imported.Name.Name+".", "..")
		}
	}
	return "testing."
}

func (s *source) trackParameter(signature *ast.FuncType, body *ast.BlockStmt, testing string) {
	if signature.Params.NumFields() == 0 || signature.Results.NumFields() > 0 {
		return
	}
	first := signature.Params.List[0]
	kind := s.textOf(first.Type)
	if kind != "*"+testing+"T" && kind != "*"+testing+"F" {
		return
	}
	name := "_testsiftTest"
	switch {
	case len(first.Names) == 0 && signature.Params.NumFields() > 1:
		return
	case len(first.Names) == 0:
		s.insert(first.Pos(), name+" ")
	case first.Names[0].Name == "_":
		s.replace(first.Names[0].Pos(), first.Names[0].End(), name)
	default:
		name = first.Names[0].Name
	}
	s.insert(body.Lbrace+1, fmt.Sprintf("if %[1]s != nil { _testsift.Track(%[1]s) };", name))
}

// trackSuiteMethod serves suites such as testify's, whose tests get their T from a method.
func (s *source) trackSuiteMethod(method *ast.FuncDecl) {
	if len(method.Recv.List) == 0 {
		return
	}
	names := method.Recv.List[0].Names
	if len(names) == 0 || names[0].Name == "_" {
		return
	}
	if !s.importsTesting {
		s.importsTesting = true
		s.insert(s.syntax.Name.End(), `; import _testsiftTesting "testing"`)
	}
	const track = "if s, ok := interface{}(%s).(interface{ T() *_testsiftTesting.T }); ok && s.T() != nil { _testsift.Track(s.T()) };"
	s.insert(method.Body.Lbrace+1, fmt.Sprintf(track, names[0].Name))
}

// wrapParallelCalls tells the probe when a test pauses and when it goes on.
func (s *source) wrapParallelCalls() {
	wrap := func(list []ast.Stmt) {
		for _, statement := range list {
			if isParallelCall(statement) {
				s.insert(statement.Pos(), "_testsift.Aside(func() {")
				s.insert(statement.End(), "})")
			}
		}
	}
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			wrap(node.List)
		case *ast.CaseClause:
			wrap(node.Body)
		}
		return true
	})
}

func isParallelCall(statement ast.Stmt) bool {
	expression, ok := statement.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expression.X.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && method.Sel.Name == "Parallel"
}
