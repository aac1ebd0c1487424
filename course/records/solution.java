record Book(String title, int pages) { }

public class Main {
  public static void main(String[] args) {
    Book book = new Book("Emma", 474);
    System.out.println(book);
  }
}
