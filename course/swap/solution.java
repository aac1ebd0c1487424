public class Main {
  public static void main(String[] args) {
    int a = 1;
    int b = 2;
    int saved = a;
    a = b;
    b = saved;
    System.out.println(a + " " + b);
  }
}
