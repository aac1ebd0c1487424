/** Varies under `java` too, but only after its first line. */
public class Identity {
    public static void main(String[] args) {
        System.out.println("fixed");
        System.out.println(new Object() + " " + Math.random());
    }
}
