public class Main {
  static boolean isPalindrome(String s) {
    String back = new StringBuilder(s)
        .reverse().toString();
    return s == back;
  }

  public static void main(String[] args) {
    boolean yes = isPalindrome("noon");
    System.out.println(yes);
  }
}
