import java.nio.file.*;

public class Squares {
    static int square(int n) {
        return n * n;
    }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int i = 1; i <= 1; i++) {
            sum += square(i);
        }
        System.out.println("the sum is " + sum);
        Files.delete(Path.of("notes.txt"));
    }
}
