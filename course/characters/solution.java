public class Main {
  static int count(String s, char c) {
    int found = 0;
    for (int i = 0; i < s.length(); i++) {
      if (s.charAt(i) == c) {
        found++;
      }
    }
    return found;
  }

  public static void main(String[] args) {
    int n = count("banana", 'a');
    System.out.println(n);
  }
}
