package main

import (
	"fmt"
	"go/ast"
	"go/token"
)

// prober gives each statement, function and condition of one file a probe.
type prober struct {
	*source
	places *table
	file   int
}

// listFunctions adds the file to the table.
func (s *source) listFunctions(places *table) {
	for _, declaration := range s.syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			row := []interface{}{len(places.Files), s.line(function.Pos()), s.line(function.End()), functionName(function)}
			places.Functions = append(places.Functions, row)
		}
	}
	places.Files = append(places.Files, s.path)
}

// probeStatements works on the table's last file.
func (s *source) probeStatements(places *table) {
	p := prober{s, places, len(places.Files) - 1}
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				s.insert(node.Body.Lbrace+1, p.hit(node)+";")
			}
		case *ast.BlockStmt:
			p.statements(node.List)
		case *ast.CaseClause:
			p.statements(node.Body)
		case *ast.CommClause:
			p.statements(node.Body)
		case *ast.IfStmt:
			if next, chained := node.Else.(*ast.IfStmt); chained {
				s.insert(next.Pos(), "{"+p.hit(next)+";")
				s.insert(next.End(), "}")
			}
		case *ast.SwitchStmt:
			p.cases(node.Body, node.Tag == nil)
		case *ast.TypeSwitchStmt:
			p.cases(node.Body, false)
		}
		return true
	})
}

// hit makes a probe for the lines of a node, and returns the call that reports it.
func (p prober) hit(node ast.Node) string {
	p.places.Probes = append(p.places.Probes, &[4]int{p.file, p.line(node.Pos()), p.line(node.End()), 0})
	return fmt.Sprintf("_testsift.Hit(%d)", len(p.places.Probes)-1)
}

func (p prober) statements(list []ast.Stmt) {
	for _, statement := range list {
		switch statement.(type) {
		case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
		default:
			p.insert(entry(statement), p.hit(statement)+";")
		}
	}
}

// entry is behind a statement's label, where goto arrives, unless break or continue may need the
// label to stay on its statement.
func entry(statement ast.Stmt) token.Pos {
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		switch labeled.Stmt.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt, *ast.EmptyStmt:
		default:
			return entry(labeled.Stmt)
		}
	}
	return statement.Pos()
}

// cases probes a condition when it is evaluated. The line of any other case goes with its switch,
// since a wrong value there shows in the tests that do not enter the case.
func (p prober) cases(body *ast.BlockStmt, areConditions bool) {
	for _, statement := range body.List {
		clause := statement.(*ast.CaseClause)
		if len(clause.List) == 0 {
			p.insert(clause.Colon+1, p.hit(clause)+";")
		} else if areConditions {
			first := clause.List[0]
			p.insert(first.Pos(), p.hit(clause)+" == 0 && (")
			p.insert(first.End(), ")")
		}
	}
}

// functionName is "Name" or "Type.Name".
func functionName(function *ast.FuncDecl) string {
	receiver := ""
	if function.Recv != nil && len(function.Recv.List) > 0 {
		ast.Inspect(function.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && receiver == "" {
				receiver = name.Name + "."
			}
			return true
		})
	}
	return receiver + function.Name.Name
}
