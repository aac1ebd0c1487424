/** Its errors follow tabs and wide characters. */
public class Unrelated {
	String s = "你好😀";	int n = s;

	void f() {
		missing(n);
	}
}
