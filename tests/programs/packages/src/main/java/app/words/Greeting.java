package app.words;

public class Greeting {
    public static String read() throws Exception {
        return new String(Greeting.class.getResourceAsStream("/greeting.txt").readAllBytes());
    }
}
