use testsift_syntax::{RustFile, outline};

/// Each line ends with `@` and what it is part of: `f()` a function, `A=` a definition, `test`.
#[track_caller]
fn check(file: &str, annotated: &str) {
    let lines = annotated.lines().skip(1);
    let (code, expected): (Vec<_>, Vec<_>) =
        lines.map(|line| line.rsplit_once('@').unwrap()).unzip();
    for ending in ["\n", "\r\n"] {
        let code: Vec<_> = code.iter().map(|line| line.trim_end()).collect();
        let outline = outline(file, &(code.join(ending) + ending)).unwrap();
        let parts_of = |line: u32| {
            let definitions = outline.definitions.iter().filter(|one| one.has_line(line));
            let definitions = definitions.map(|one| format!("{}=", one.names.join(",")));
            let function = outline.function_at(line).map(|one| one.path(".") + "()");
            let test = outline.is_test(line).then(|| "test".to_owned());
            let parts: Vec<_> = definitions.chain(function).chain(test).collect();
            parts.join(" ")
        };
        let found: Vec<_> = (1..=code.len() as u32).map(parts_of).collect();
        assert_eq!(found, expected, "{file}");
    }
}

#[test]
fn python() {
    check(
        "a.py",
        r#"
T: X = [                @T=
    lambda: (           @T=
        1),             @
]                       @T=
T.extend(U)             @T=
if a == b:              @
    V, (W, Z) = f(x=1)  @V,W,Z=
class C(D):             @C=
    a = b = """         @a,b=
def no(): pass"""       @a,b=
    @cached             @C.f()
    def f(x=1):         @C.f()
        y = 2           @C.f()
        # The end.      @
def test_it(): pass     @test_it() test"#,
    );
}

#[test]
fn rust() {
    check(
        "a.rs",
        r#"
pub const A: [u8; 1] =              @A=
    [1];                            @A=
enum E { B = 2 }                    @B=
lazy_static! {                      @
    static ref R: u8 = 1;           @R=
}                                   @
impl<T> Show for &a::P<T> {         @
    const fn f() {                  @P.f()
        const LOCAL: u8 = 1;        @P.f()
    }                               @P.f()
}                                   @
macro_rules! m { ($($t:ty),*) => {  @
    $(impl<A> Show for Q<A> {       @
        fn g(&self) { $t::new(); }  @Q.g()
    })*                             @
}}                                  @
proptest! {                         @
    #[test]                         @test
    fn t(a in 0..9) {}              @t() test
}                                   @"#,
    );
}

#[test]
fn go() {
    check(
        "a.go",
        r#"
package p                       @
const pattern string = `a` +    @pattern=
    `b`                         @pattern=
var (                           @
    a, b = 1, 2                 @a,b=
    re *regexp.Regexp           @
)                               @
func init() {                   @init()
    var local = 1               @init()
    re = compile(pattern)       @re= init()
}                               @init()
func (c *Cart[T]) Add() {       @Cart.Add()
    a = 3                       @Cart.Add()
}                               @Cart.Add()
func TestA(t *testing.T) {}     @TestA() test"#,
    );
}

#[test]
fn java() {
    check(
        "A.java",
        r#"
class A {                           @A=
    static final int[] B = {1},     @B,C=
        C = {2};                    @B,C=
    int unset;                      @
    static {                        @
        TABLE.put(1, 2);            @TABLE=
    }                               @
    Runnable r = () -> {            @r=
        unset = 1;                  @
    };                              @
    enum E {                        @E=
        F(1);                       @F=
        E(int g) { unset = g; }     @A.E.E()
    }                               @
    @Test                           @A.t() test
    void t() {}                     @A.t() test
}                                   @"#,
    );
}

#[test]
fn javascript_and_typescript() {
    let common = r#"
const fs = require('fs');           @
export const A = /['`]/;            @A=
const put = ({                      @put()
  data,                             @put()
}) => {                             @put()
  const isEqual = data;             @put()
};                                  @put()
const wrapped = memo(() => {        @wrapped=
  const inner = 1;                  @
});                                 @
const table = {                     @table=
  get(key) {                        @table= get()
    return key;                     @get()
  },                                @get()
  size: 1,                          @table=
};                                  @table=
exports.f = function () {};         @f()
class C {                           @C=
  static D = 1;                     @D=
  g = () => 1;                      @C.g()
}                                   @
it.each([1])('a', () => {});        @test"#;
    check("a.ts", common);
    check("a.js", common);
    check(
        "a.js",
        "\nconst F = () => <a>it's</a>; @F()\nlet g = 1; @g=",
    );
    check("a.ts", "\nconst a = <T>b; @a=\nenum E { F = 1 } @F=");
}

#[test]
fn c_and_cpp() {
    let common = r#"
#define API(type) \                 @API=
    type                            @API=
enum { A = 1 };                     @A=
static const char *names[] = {      @names=
    "a" };                          @names=
struct item *find(int n)            @find()
{                                   @find()
    goto done;                      @find()
done:                               @find()
    item->string = string;          @find()
    int local = 1;                  @find()
}                                   @find()
API(int) make(struct item *item)    @make()
{                                   @make()
    int local = 1;                  @make()
}                                   @make()"#;
    check("a.c", common);
    check("a.cpp", common);
    check(
        "a.hpp",
        r#"
namespace n {                       @
class C {                           @C=
    static constexpr int K = 1;     @K=
    int &f() { return k; }          @C.f()
};                                  @
int C::g() const { return 1; }      @C.g()
}                                   @
TEST(C, Adds) { f(); }              @TEST() test"#,
    );
}

#[test]
fn a_statements_operations_do_not_depend_on_its_layout() {
    for (file, before, after) in [
        ("a.py", "def f():\n  return (", ")"),
        ("a.rs", "fn f() { return ", "; }"),
        ("a.go", "package p\nfunc f() { return ", " }"),
        ("A.java", "class A { int f() { return ", "; } }"),
        ("a.js", "function f() { return ", "; }"),
        ("a.c", "int f() { return ", "; }"),
        ("a.cpp", "int f() { return ", "; }"),
    ] {
        for layout in [
            "a+b*g(c[1],\"-\")",
            "a + b * g (c [1], \"-\")",
            "a +\n b * g(\n c[1],\n \"-\")",
        ] {
            let outline = outline(file, &[before, layout, after].concat()).unwrap();
            let counts = outline.statements.iter().map(|one| one.operations);
            assert_eq!(counts.max(), Some(7), "{file}: {layout}");
        }
    }
}

#[test]
fn rust_modules_and_tests_are_found_inside_macros() {
    let text = "mod a { cfg_if! { if #[cfg(unix)] { mod b; } } #[cfg(test)] mod c { mod d; m! { #[test] fn t() {} } } }";
    let file = RustFile::parse(text).unwrap();
    let modules = file.modules.iter();
    let mut modules: Vec<_> = modules
        .map(|one| (one.names.join("::"), one.is_test))
        .collect();
    modules.sort();
    assert_eq!(modules, [("a::b".into(), false), ("a::c::d".into(), true)]);
    assert_eq!(file.tests, [("a::c::t".into(), 1)]);
}
