public class Main {
  static int count(String s, char c) {
    return 0; // TODO
  }

  public static void main(String[] args) {
    int n = count("banana", 'a');
    System.out.println(n);
  }
}
