//! What probes record, and that they change nothing.

use std::time::Duration;

use jlive::engine::Event;
use jlive::program::{Ending, Probes, STEP_LIMIT};

use crate::session::{Session, on_each_jdk, on_each_jdk_with};
use crate::support::program;

impl Session {
    /// A line as in `×3 sum = 1, 3, 6; i = 0`.
    fn line(&self, number: u32) -> String {
        let line = self.values.lines.iter().find(|line| line.place.line == number).unwrap();
        let series = line.series.iter().map(|one| {
            format!("{} = {}", one.name, [&one.first[..], &one.last].concat().join(", "))
        });
        format!("×{} {}", line.hits, series.collect::<Vec<_>>().join("; ")).trim().to_owned()
    }

    /// Runs `lines`, each of which ends in a comment with what it should show.
    fn shows(&mut self, lines: &str) {
        self.output_of(lines);
        for (line, number) in lines.lines().zip(3..) {
            if let Some((_, expected)) = line.split_once("// ") {
                assert_eq!(self.line(number), expected, "{line}");
            }
        }
    }

    fn warnings(&self) -> Vec<(u32, &str)> {
        self.values
            .warnings
            .iter()
            .map(|warning| (warning.place.line, warning.message.as_str()))
            .collect()
    }
}

#[test]
fn each_line_shows_what_it_assigned() {
    on_each_jdk(|session| {
        session.shows(
            r#"int sum = 0; long big = 1L << 40; double half = 0.5; float f = 1e10f; // ×1 sum = 0; big = 1099511627776; half = 0.5; f = 1.0E10
            for (int i = 1; i <= 10; i++) { // ×10 i = 1, 2, 3, 9, 10, 11
                sum += i; // ×10 sum = 1, 3, 6, 36, 45, 55
                boolean odd = i % 2 == 1; // ×10 odd = true, false, true, false, true, false
            }
            int[][] grid = {{1, 2}, {3, 4}}; int k = 0; // ×1 grid = [[1, 2], [3, 4]]; k = 0
            grid[k + 1][0]++; // ×1 grid[k + 1][0] = 4
            boolean[] seen = new boolean[2]; seen[k] = true; // ×1 seen = [false, false]; seen[k] = true
            for (char c : "a\n".toCharArray()) { String s = c + "\""; } // ×3 c = 'a', '\n'; s = "a\"", "\n\""
            class Dog { static double count; String name; Dog friend;
                String rename(String to, long times) { // ×1 to = "Rex"; times = 2
                    name = to; count += times; // ×1 name = "Rex"; count = 2.0
                    return name + times; // ×1 return = "Rex2"
                }
            }
            Dog dog = new Dog(); dog.rename("Rex", 2); dog.friend = dog; // ×1 dog = Dog{name=null, friend=null}; dog.friend = Dog{name="Rex", friend=(cycle)}
            if (sum < 0)
                k = -1; // ×0
            try { grid[5] = null; } catch (RuntimeException e) { k = 2; } // ×1 e = ArrayIndexOutOfBoundsException("Index 5 out of bounds for length 2"); k = 2"#,
        );
    });
}

#[test]
fn objects_read_well_and_none_of_their_code_runs() {
    on_each_jdk(|session| {
        session.shows(
            r#"record Point(int x, char y) { public String toString() { throw new Error(); } }
            class Loud extends AbstractList<Object> { int size = 1;
                public Object get(int i) { System.out.print("!"); return null; } public int size() { System.out.print("!"); return 1; }
                public int hashCode() { System.out.print("!"); return 0; } public String toString() { return "" + get(0); } }
            var list = new ArrayList<Object>(List.of(new Point(1, 'y'), Optional.of(java.time.DayOfWeek.MONDAY), new Loud())); // ×1 list = [Point[x=1, y='y'], Optional[MONDAY], Loud{size=1}]
            list.clear(); Object later = list; // ×1 later = []
            var order = new LinkedHashMap<String, Integer>(4, 1, true); order.put("a", 1); order.put("b", 2); order.get("a");
            Object same = order, stack = new Stack<>(), set = new TreeSet<>(Set.of(2, 1)); // ×1 same = {"b"=2, "a"=1}; stack = []; set = [1, 2]
            Object wrapped = Collections.unmodifiableCollection(new Loud()), task = (Runnable) () -> {}; // ×1 wrapped = UnmodifiableCollection; task = lambda
            int[] huge = new int[9_000_000];
            System.out.print(order.keySet());"#,
        );
        assert_eq!(session.output, "[b, a]");
        assert_eq!(session.line(12).chars().count(), "×1 huge = …".chars().count() + 2000);
    });
}

#[test]
fn output_and_traces_are_the_same_with_any_probes() {
    on_each_jdk(|session| {
        let body = r#"class Node { Node next; int[] data; int down(int n) { return down(n + 1) + 1; } }
            Node node = new Node(); long[][] rows = new long[1][]; int i = 0;
            for (Runnable bad : List.<Runnable>of(() -> node.next.next = node, () -> node.data[i]++, () -> rows[i][i + 1] += 2))
                try { bad.run(); } catch (NullPointerException e) { e.printStackTrace(); }
            synchronized (node) { switch ("k" + i) { case "k0": System.out.println(new StringBuilder(i > 0 ? "a" : "b")); } }
            try { node.down(0); } catch (Throwable e) { System.out.print(Arrays.stream(e.getStackTrace()).distinct().toList()); }"#;
        let outputs = [Probes::Off, Probes::Values, Probes::Steps].map(|probes| {
            session.probes = probes;
            session.output_of(body)
        });
        assert!(outputs[0].contains("because \"node.next\" is null"), "{}", outputs[0]);
        assert_eq!([&outputs[1], &outputs[2]], [&outputs[0]; 2]);
    });
}

#[test]
fn recursion_that_fits_under_java_still_fits() {
    on_each_jdk(|session| {
        let body = r#"class Deep { static int depth; static long down(long n) { depth++; return down(n + 1) * n; }
            static void measure() { depth = 0; try { down(0); } catch (StackOverflowError e) { System.out.println(depth); } } }
            Deep.measure(); Thread other = new Thread(Deep::measure); other.start(); other.join();"#;
        let java = session
            .sandbox
            .tool("java")
            .arg(session.sandbox.write("plain/Main.java", program(body)))
            .output();
        let depths =
            |output: &str| output.lines().map(|depth| depth.parse().unwrap()).collect::<Vec<u32>>();
        let plain = depths(&String::from_utf8(java.unwrap().stdout).unwrap());
        let live = depths(&session.output_of(body));
        assert!(
            plain.len() == 2 && plain.iter().zip(&live).all(|(plain, live)| live >= plain),
            "{plain:?} {live:?}"
        );
    });
}

#[test]
fn a_long_run_is_cut_and_the_next_records_again() {
    on_each_jdk(|session| {
        assert_eq!(session.output_of("long sum = 0;\nfor (int i = 0; i < 1_000_000; i++)\nsum += i;\nSystem.out.print(sum);"), "499999500000");
        assert!(session.values.truncated);
        assert_eq!(
            session
                .values
                .lines
                .iter()
                .filter(|line| line.place.line > 2)
                .map(|line| line.hits)
                .sum::<u64>()
                + 1,
            STEP_LIMIT
        );
        session.shows("int again = 1; // ×1 again = 1");
        assert!(!session.values.truncated);

        let large: String = (0..6000).map(|n| format!("x += {};\n", 200 + n)).collect();
        session.shows(&format!("class Small {{ static int twice(int n) {{ return 2 * n; }} }} // ×1 n = 19197000; return = 38394000\nint x = 0;\n{large}Small.twice(x);"));
    });
}

#[test]
fn values_come_while_it_waits_and_move_with_their_lines() {
    on_each_jdk(|session| {
        let body = "int first = 1;\nSystem.in.read();";
        let values = |event| matches!(event, Event::Values { .. }).then_some(());
        session.start(body);
        session.waits();
        session.until(values);
        assert_eq!(session.line(3), "×1 first = 1");
        session.edit(&[("Main.java", &program(&format!("// why\n{body}")))]);
        session.until(|event| matches!(event, Event::Moved { .. }).then_some(()));
        session.until(values);
        assert_eq!(session.line(4), "×1 first = 1");
    });
}

#[test]
fn values_stay_right_through_edits_that_leave_the_bytecode_as_it_was() {
    on_each_jdk(|session| {
        let mut body = "int a = 1; int b = 2;\nif (a < b) System.out.print(a);\nSystem.out.println(\"a\".trim());\n\
            class Sums { static int twice(int n) {\nreturn 2 * n; } }\n\
            for (int i = 1; i < 3; i++) {\nint sq = Sums.twice(i);\n}\nSums.twice(9);".to_owned();
        session.output_of(&body);
        for (from, to, runs_again, line, shown) in [
            ("System.out.print(a);", "{ System.out.print(a); }", false, 6, "×3 n = 1, 2, 9"),
            (".trim()", "\n.trim()", false, 7, "×3 n = 1, 2, 9"),
            ("int sq", "int square", true, 10, "×2 square = 2, 4"),
            ("1; int b", "1;\nint b", true, 4, "×1 b = 2"),
        ] {
            body = body.replace(from, to);
            session.edit(&[("Main.java", &program(&body))]);
            let ran = session.until(|event| match event {
                Event::Moved { .. } => Some(false),
                event => matches!(event, Event::Finished { .. }).then_some(true),
            });
            if !ran {
                session.until(|event| matches!(event, Event::Values { .. }).then_some(()));
            }
            assert_eq!((ran, &*session.line(line)), (runs_again, shown), "{to}");
        }
    });
}

#[test]
fn failures_come_with_their_variables_even_after_a_cut() {
    on_each_jdk_with(
        |settings| settings.live_limits.time = Some(Duration::from_secs(3)),
        |session| {
            let cut = "for (int n = 0; n < 200_000; n++) args = null;";
            let outcome = session.run(&format!("{cut} int[] a = new int[5]; String unused = \"\"; int i = 0;\nwhile (true) a[i] = i++;"));
            assert!(session.values.truncated);
            assert_eq!(outcome.evidence, ["a.length = 5", "i = 6"]);

            let outcome = session.run("class Bank { static String name = \"B\"; double rate = 0.5;\nvoid pay(char c) { throw new IllegalStateException(name + rate + c); } }\nnew Bank().pay('x');");
            assert_eq!(outcome.evidence, ["name = \"B\"", "rate = 0.5", "c = 'x'"]);

            let outcome = session.run("int left = 3, turns = 0; long other = 0;\nfor (int round = 0; round < 2; round++)\nwhile (left != turns) {\nfor (int k = 0; k < 50; k++)\nother += k;\n}");
            assert_eq!((outcome.ending, outcome.place.unwrap().line), (Ending::Timeout, 5));
            assert_eq!(outcome.evidence, ["left = 3", "turns = 0"]);
        },
    );
}

#[test]
fn endless_recursion_names_the_calls_that_repeat() {
    on_each_jdk(|session| {
        let outcome = session.run("class R {\nstatic int even(int n) {\nreturn odd(n - 1); }\nstatic int odd(int n) {\nreturn even(n - 1); } }\nR.even(4);");
        assert_eq!(outcome.evidence.len(), 2);
        assert!(
            outcome.evidence.contains(&"even(n = 4, 2, 0 …) repeats".to_owned()),
            "{outcome:?}"
        );
    });
}

#[test]
fn what_silently_goes_wrong_is_warned_of() {
    on_each_jdk(|session| {
        session.output_of(
            r#"String typed = new String("yes"); boolean same = typed == "yes", other = typed == "no";
            int product = 1; for (int i = 1; i < 20; i++) product *= i;
            long top = Long.MAX_VALUE; top++;
            int hash = 1; for (int i = 1; i < 20; i++) hash = hash * 1000003 + i;
            Scanner in = new Scanner("1\nAda\n2\nBob\n\n"); in.nextInt(); String name = in.nextLine();
            in.nextLine(); in.nextInt(); in.nextLine(); name = in.nextLine(); name = in.nextLine();"#,
        );
        let warnings = session.warnings();
        assert_eq!(warnings.iter().map(|warning| warning.0).collect::<Vec<_>>(), [3, 4, 5, 7]);
        assert_eq!(
            warnings[0].1,
            "== was false though both strings are \"yes\"; compare them with equals()"
        );
        assert_eq!(
            warnings[1].1,
            "int overflow: 479001600 * 13 gave 1932053504, not 6227020800; use a long"
        );
        assert!(
            warnings[2].1.starts_with("long overflow")
                && warnings[3].1.starts_with("nextLine() returned the empty rest")
        );
    });
}

#[test]
fn steps_have_their_frames_variables_and_output() {
    on_each_jdk(|session| {
        session.probes = Probes::Steps;
        session.output_of(
            "class F { static int fill(int[] to, int n) {\nif (n == 0) throw new RuntimeException();\nto[0] = n;\n\
             try { return fill(to, n - 1); } catch (RuntimeException e) {\nreturn n; } } }\n\
             int[] a = {0}, b = a;\nSystem.out.print(\"go\");\nF.fill(a, 2);",
        );
        let recording = &session.recording;
        let describe = |index: usize| {
            let step = &recording.steps[index];
            let variables = step.variables.iter().filter(|one| recording.text(one.name) != "args");
            let variables = variables
                .map(|one| format!(" {}={}", recording.text(one.name), recording.text(one.value)));
            let depth = std::iter::successors(Some(step), |step| {
                Some(&recording.steps[step.caller? as usize])
            })
            .count();
            format!("{}:{depth}:{}{}", step.line, step.printed, variables.collect::<String>())
        };
        let expected = [
            "8:1:0",
            "9:1:0 a=[0] b=[0]",
            "10:1:2 a=[0] b=[0]",
            "4:2:2 to=[0] n=2",
            "5:2:2 to=[0] n=2",
            "6:2:2 to=[2] n=2",
            "4:3:2 to=[2] n=1",
            "5:3:2 to=[2] n=1",
            "6:3:2 to=[1] n=1",
            "4:4:2 to=[1] n=0",
        ];
        let all: Vec<_> = (0..recording.steps.len()).map(describe).collect();
        assert_eq!(all[..expected.len()], expected);
        let end = [
            "7:3:2 to=[1] n=1 e=RuntimeException(null) return=1",
            "6:2:2 to=[1] n=2 return=1",
            "11:1:2 a=[1] b=[1]",
        ];
        assert_eq!(all[all.len() - 3..], end);
        let objects = |index: usize| {
            recording.steps[index].variables.iter().map(|one| one.object).collect::<Vec<_>>()
        };
        assert_eq!((objects(2), objects(3)), (vec![1, 2, 2], vec![2, 0]));
    });
}
