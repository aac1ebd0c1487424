public class Main {
  static int parseOr(String s, int other) {
    return Integer.parseInt(s);
  }

  public static void main(String[] args) {
    System.out.println(parseOr("42", 0));
    System.out.println(parseOr("ten", -1));
  }
}
