import java.util.Scanner;

/** Reads numbers until there are none, so its one run ends in an uncaught exception. */
public class Greeter {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Name: ");
        System.out.printf("Héllo, %s 你好%n", in.nextLine());
        while (true) {
            System.out.printf("%.2f%n", Math.sqrt(in.nextInt()));
        }
    }
}
