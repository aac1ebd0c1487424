//! Parameter hints, descriptions and definitions.

use jlive::program::{Ask, Description, Help};

use super::{ask, check_all, in_main};
use crate::session::{Session, on_each_jdk};

#[test]
fn calls_and_names_are_looked_up() {
    on_each_jdk(|session| {
        signatures(session);
        descriptions(session);
        definitions(session);
    });
}

/// The best overload, with the cursor's parameter in `«»`, and how many there are.
fn signatures(session: &mut Session) {
    #[rustfmt::skip]
    let rows = [
        (in_main("twice($0"), "int twice(«int n») of 1"),
        (in_main("\"é😀\".substring(1, $0);"), "String substring(int beginIndex, «int endIndex») of 2"),
        (in_main("\"\".substring(1$0, 2);"), "String substring(«int beginIndex», int endIndex) of 2"),
        (in_main("System.out.println(\"a, $0b\");"), "void println(«String x») of 10"),
        (in_main("Math.max(1.5, twice(2) + ($0\n    twice(1);"), "double max(double a, «double b») of 4"),
        (in_main("Math.abs(twice($0));"), "int twice(«int n») of 1"),
        (in_main("String.format(\"\", 1, 2, $0)"), "String format(String format, «Object... args») of 2"),
        (in_main("Map<String, Long> m; m.put(new HashMap<A, B>().toString(), $0)"), "Long put(String key, «Long value») of 1"),
        (in_main("new StringBuilder(5$0);"), " StringBuilder(«int capacity») of 4"),
        (in_main("List<Long> l = new ArrayList<>(5$0);"), " ArrayList(«int initialCapacity») of 3"),
        (in_main("List.of(\"\").forEach(s -> s.charAt($0));"), "char charAt(«int index») of 1"),
        (in_main("twice(1)$0;"), "Nothing"),
        (in_main("if ($0) {}"), "Nothing"),
        (in_main("List.of().forEach(x -> { $0 });"), "Nothing"),
        ("class A { A(int n) {} } class Main extends A { Main() { super($0); } }".into(), " A(«int n») of 1"),
        ("class Main { void f(int $0) {} }".into(), "Nothing"),
        ("//- a.jsh\nint half(int n) { return n / 2; }\nhalf($0".into(), "int half(«int n») of 1"),
    ];
    check_all(&rows, |fixture, _| match ask(session, fixture, Ask::Signatures) {
        Help::Signatures(found) => {
            let best = &found.overloads[found.best];
            let mut parameters = best.parameters.clone();
            if let Some(own) = best.parameter_for(found.argument) {
                parameters[own] = format!("«{}»", parameters[own]);
            }
            let (list, count) = (parameters.join(", "), found.overloads.len());
            format!("{} {}({list}) of {count}", best.result, best.name)
        }
        other => format!("{other:?}"),
    });
}

fn descriptions(session: &mut Session) {
    let mut describe = |fixture: &str| match ask(session, fixture, Ask::Description) {
        Help::Description(found) => found,
        other => {
            let (owner, documentation) = Default::default();
            Description { declaration: format!("{other:?}"), owner, documentation }
        }
    };
    #[rustfmt::skip]
    let rows = [
        (in_main("var m$0 = Map.of(\"é😀\", 1);"), "Map<String, Integer> m |  | "),
        (in_main("Stream.of(1).map(n -> n$0);"), "Integer n |  | "),
        (in_main("tw$0ice(1);"), "static int twice(int n) | Main | "),
        (in_main("int n = args.length$0;"), "int length |  | "),
        (in_main("java.ut$0il.List l;"), "package java.util | java | "),
        (in_main("in$0t x;"), "Nothing |  | "),
        ("class Main {\n/** Doubles {@code n}.\n * @param n any\n */\n@Deprecated int f(int n) throws Error { f$0(1); } }".into(),
         "int f(int n) throws Error | Main | Doubles n.\n\nn: any"),
        ("class Main { int x = Dog.LEGS$0; }\n//- Dog.java\nclass Dog {\n// On most.\nstatic final int LEGS = 4; }".into(),
         "int LEGS = 4 | Dog | On most."),
        ("interface A {\n/** Runs. */ void f(); } class Main implements A { public void f$0() {} }".into(), "void f() | Main | Runs."),
        ("/** A box. */ class Box<T> extends Thread {} class Main { Box$0<Long> b; }".into(), "class Box<T> extends Thread |  | A box."),
        ("//- a.jsh\n/** Halves. */\nint half(int n) { return n / 2; }\nhalf$0(4)".into(), "static int half(int n) |  | Halves."),
    ];
    check_all(&rows, |fixture, _| {
        let Description { declaration, owner, documentation } = describe(fixture);
        format!("{declaration} | {owner} | {documentation}")
    });
    #[rustfmt::skip]
    let of_jdk = [
        ("List.of(\"\").get$0(0);", "String get(int index)", "Returns the element at the specified position in this list.\n\nindex: index of"),
        ("new Scanner$0(System.in);", "Scanner(InputStream source)", "Constructs a new Scanner that produces values scanned from the specified input stream."),
        ("String.join$0(\"\", \"\");", "static String join(CharSequence delimiter, CharSequence... elements)", "Returns a new String composed of copies"),
        ("Map.Entry$0<Long, Long> e;", "interface Entry<K, V>", "A map entry (key-value pair)."),
        ("new StringBuilder().length$0();", "int length()", "Returns the length"),
    ]
    .map(|(body, declaration, start)| (describe(&in_main(body)), declaration, start));
    let has_sources = session.jdk.home.join("lib/src.zip").exists();
    for (found, declaration, start) in of_jdk {
        assert_eq!(found.declaration, declaration);
        match has_sources {
            true => assert!(found.documentation.starts_with(start), "{found:?}"),
            false => assert_eq!(found.documentation, ""),
        }
    }
}

fn definitions(session: &mut Session) {
    #[rustfmt::skip]
    let rows = [
        (in_main("twice$0(1);"), "Main.java:6:14"),
        (in_main("/* 😀 */ int x = 1; foo(; $0x++;"), "Main.java:4:17"),
        (in_main("Stream.of(1).map(Main::tw$0ice);"), "Main.java:6:14"),
        (in_main("Str$0ing s;"), "Refused(\"String is declared in java.lang, not in this program\")"),
        (in_main("int n = args.length$0;"), "Nothing"),
        (in_main("unkn$0own();"), "Nothing"),
        ("class Main { void f(int a) {}\nvoid f(String a) { f$0(\"\"); } }".into(), "Main.java:2:6"),
        ("class Main { Dog$0 d; }\n//- Dog.java\n// é\npublic final class Dog { Dog(int a) {} }".into(), "Dog.java:2:20"),
        ("class Main { Object d = new Dog$0(1); }\n//- Dog.java\nclass Dog {\nDog(int a) {} }".into(), "Dog.java:2:1"),
        ("record P(int x) {} class Main { int f(P p) { return p.x$0(); } }".into(), "Main.java:1:14"),
        ("enum E { A } class Main { Object o = E.values$0(); }".into(), "Main.java:1:6"),
        ("//- a.jsh\nint a = 1\nint total = 2\ntotal$0 + a".into(), "a.jsh:2:5"),
    ];
    check_all(&rows, |fixture, _| match ask(session, fixture, Ask::Definition) {
        Help::Definition(found) => {
            let name = found.file.file_name().unwrap().display();
            format!("{name}:{}:{}", found.at.line, found.at.column)
        }
        other => format!("{other:?}"),
    });
}
