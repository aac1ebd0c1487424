public class Main {
    static int larger(int a, int b) {
        return 0; // TODO
    }

    public static void main(String[] args) {
        System.out.println(larger(3, 9));
    }
}
