// TODO: record Book

public class Main {
  public static void main(String[] args) {
    // Make a Book here, and print it.
  }
}
