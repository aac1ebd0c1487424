public class Main {
  public static void main(String[] args) {
    String pet = "cat";
    String food = "fish";
    System.out.println(
        "My " + pet + " likes " + food
        + ".");
  }
}
