interface Rule {
  boolean test(int n);
}

public class Main {
  static Rule above(int limit) {
    return null; // TODO
  }

  public static void main(String[] args) {
    Rule big = above(10);
    if (big != null) {
      System.out.println(big.test(12));
    }
  }
}
