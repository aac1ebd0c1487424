// A later declaration replaces an earlier one from there on, also for the methods that use it.
/open PRINTING
int x = 1
String show() { return "x is " + x + ", f is " + f(2); }
int f(int n) { return n + 1; }
int f(String s) { return s.length(); }
println(show())
int x = x + 1
println(show())
int x
println(x)
String x = "text"
println(show())
long f(final int other) { return other * 100L; }
println(show() + f("abc"))
record Point(int x) { }
Point p = new Point(4)
println(p.x())
record Point(int x, int y) { }
Point p = new Point(5, 6)
printf("%s%n", p)
/exit
