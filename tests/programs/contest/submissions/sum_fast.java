import java.io.*;
import java.util.*;

/** A contest solution: its class is not named as its file is, and it uses the raw descriptors. */
public class Main {
    public static void main(String[] args) throws IOException {
        var in = new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in)));
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        long sum = 0;
        for (var words = new StringTokenizer(in.readLine()); words.hasMoreTokens(); ) {
            sum += Long.parseLong(words.nextToken());
        }
        out.println(sum);
        out.close();
        in.close();
    }
}
