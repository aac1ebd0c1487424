public class Main {
  public static void main(String[] args) {
    int width = 4;
    int height = 3;
    // TODO: work out the area, print it
  }
}
