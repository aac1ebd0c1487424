public class Main {
  public static void main(String[] args) {
    String pet = "cat";
    String food = "fish";
    // TODO: print the sentence
  }
}
