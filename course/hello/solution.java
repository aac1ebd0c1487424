public class Main {
  public static void main(String[] args) {
    String name = "Ada";
    System.out.println("Hello");
    System.out.println(name);
  }
}
