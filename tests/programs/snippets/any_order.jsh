// Declarations, statements and imports in any order, with and without semicolons.
int twice(int n) { return plus(n, n); }
private static int plus(int a, int b) { calls++; return a + b; }
int calls
System.out.println(twice(21) + " after " + calls)
1 + 2
calls
"a".length() > 0 ? calls++ : calls--;
(long) twice(1)
import static java.lang.Math.*
import java.time.Duration;
public static final double ROOT = sqrt(16)
int a = 1, b[] = {2, 3}, c
int[][] grid = {{1}, {2, 3}};
Map<String, List<Integer>> byName = new TreeMap<String, List<Integer>>(), none = null
boolean less = a < c, more = c > a
System.out.println(ROOT + " " + b[1] + c + grid[1][0] + byName + none + less + more + calls)

interface Shape { double area(); }
record Square(double side) implements Shape { public double area() { return side * side * a; } }
final class Blob implements Shape { public double area() { return twice(2); } }
enum Size { SMALL, LARGE }
@interface Marked { }
@Marked <T extends Comparable<T>> T larger(T x, T y)
{
    return x.compareTo(y) > 0 ? x : y;
}
Stream.of(new Square(3), new Blob()).mapToDouble(Shape::area).
    forEach(System.out::println)
System.out.println(larger(Size.SMALL, Size.LARGE) + " " + new Square(1) + Duration.ofSeconds(61))

int sum = 0
IntStream.rangeClosed(1, 4).forEach(i -> sum += i)
Thread.sleep(1)
outer: for (int i = 0; ; i++) { while (true) { if (i == 2) break outer; else continue outer; } }
do sum++; while (sum < 12)
if (sum == 12) System.out.println("twelve"); else System.out.println(sum)
try { Files.readString(Path.of("absent")); } catch (IOException e) { System.out.println(e); }
switch (sum) { case 12 -> System.out.println("""
    a text block; {
    /exit"""); default -> { } }
String args = "mine"
void main(String[] words) { System.out.println(words.length + args); }
main(new String[2])
/exit sum - 9
System.out.println("never")
