//! Renaming, and its refusals.

use jlive::program::{Ask, Help};
use jlive::text::TextEdit;

use super::{ask, check_all};
use crate::session::{Session, on_each_jdk};

/// Every changed file's new text, or the refusal.
fn renamed(session: &mut Session, fixture: &str, new: &str) -> String {
    match ask(session, fixture, Ask::Rename(new.into())) {
        Help::Rename(rename) => {
            let texts = rename.files.iter().map(|it| TextEdit::apply(&it.before, &it.edits));
            let moved = rename.moved.map(|(_, to)| to.file_name().unwrap().display().to_string());
            texts.chain(moved).collect::<Vec<_>>().join(" | ")
        }
        Help::Refused(why) => why,
        other => format!("{other:?}"),
    }
}

/// In each, the name at the cursor becomes `z`.
#[rustfmt::skip]
const FIXTURES: &[(&str, &str)] = &[
    ("class M { int a; int f(int a$0) { /* a 😀 */ return a + this.a + \"a\".length(); } }",
     "class M { int a; int f(int z) { /* a 😀 */ return z + this.a + \"a\".length(); } }"),
    ("class M { void f$0() { Runnable r = this::f; f(1); } void f(int n) { f(); } }",
     "class M { void z() { Runnable r = this::z; f(1); } void f(int n) { z(); } }"),
    ("class M<T$0> { T t; <T> void f(T t) {} }", "class M<z> { z t; <T> void f(T t) {} }"),
    ("enum E { A$0; int f() { switch (this) { case A: return 1; } return E.A.f(); } }",
     "enum E { z; int f() { switch (this) { case z: return 1; } return E.z.f(); } }"),
    ("enum E$0 { A, B {}; E() {} }", "enum z { A, B {}; z() {} }"),
    ("record P(int x$0) { P { x++; } int f(P p) { return p.x() + x; } }",
     "record P(int z) { P { z++; } int f(P p) { return p.z() + z; } }"),
    ("class M { void f(int a$0) { a: for (;;) { a++; break a; } } }",
     "class M { void f(int z) { a: for (;;) { z++; break a; } } }"),
    ("class M { void f(int a) { a: for (;;) { a++; break a$0; } } }",
     "class M { void f(int a) { z: for (;;) { a++; break z; } } }"),
    ("class M { void f(int a$0) { a++; oops(); } }", "class M { void f(int z) { z++; oops(); } }"),
    ("//- a.jsh\nvar n$0 = 1\nint[] m = {n}\nint f() { return n; }\nn + f()", "var z = 1\nint[] m = {z}\nint f() { return z; }\nz + f()"),
    // Across files.
    ("class Main { Dog$0 d = new Dog() {}; }\n//- Dog.java\npublic class Dog { Dog() {} }\n//- Vet.java\nclass Vet { Dog[] all; }\n//- Own.java\nclass Own { Dog d; } class Dog {}",
     "public class z { z() {} } | class Main { z d = new z() {}; } | class Vet { z[] all; } | z.java"),
    ("//- Dog.java\nclass Dog implements Pet { public void f$0() {} }\n//- Pet.java\ninterface Pet { void f(); }\n//- Cat.java\nclass Cat implements Pet { public void f() {} }\n//- Other.java\nclass Other { void f() {} }",
     "class Cat implements Pet { public void z() {} } | class Dog implements Pet { public void z() {} } | interface Pet { void z(); }"),
    ("//- a/A.java\npackage a; public class A { public static int n$0; }\n//- b/B.java\npackage b; import static a.A.n; class B { int m = n; }",
     "package a; public class A { public static int z; } | package b; import static a.A.z; class B { int m = z; }"),
    // Refusals.
    ("class M { void f(int a$0, int z) {} }", "a cannot become z: variable z is already defined in method f"),
    ("class M { int z; int f(int a$0) {\nreturn z; } }", "a cannot become z: it would be confused with another z on line 2 of Main.java"),
    ("class A { void z() {} } class M extends A { void f$0() {} }", "f cannot become z: it would be confused with another z on line 1 of Main.java"),
    ("class M { String$0 s; }", "String gets its name from the JDK or a library"),
    ("class M implements Runnable { public void run$0() {} }", "run gets its name from the JDK or a library"),
    ("class M { public static void main$0(String[] a) {} }", "main is where the program starts, and needs that name"),
    ("class M { int a$0; int f() {\nreturn what.a; } }", "javac cannot tell what a means on line 2 of Main.java; fix that first"),
    ("class Main$0 {}\n//- z.java\n", "There is already a file z.java"),
    ("class M { int f(int[] a) { return a.length$0; } }", "length gets its name from the JDK or a library"),
    ("class M { $0 }", "There is no name at the cursor that javac knows"),
];

#[test]
fn a_name_changes_everywhere_or_nowhere() {
    on_each_jdk(|session| {
        check_all(FIXTURES, |fixture, _| renamed(session, fixture, "z"));
        for bad in ["", "1a", "a b", "a.b", "class", "null", "_"] {
            let refusal = renamed(session, "class M { int a$0; }", bad);
            assert_eq!(refusal, format!("\"{bad}\" is not a name that Java allows"));
        }
        assert_eq!(
            renamed(session, "class M { public String f$0() { return null; } }", "toString"),
            "f cannot become toString: it would be confused with another toString on line 1 of Main.java"
        );
    });
}
