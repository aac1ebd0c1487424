package jlive.assist;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One question about the first of a task's sources. Offsets count UTF-16 units. */
final class Query implements Function<JavacTask, String> {
    private final String kind;
    /** The offsets that the question is about, then its words. */
    private final String[] arguments;

    Query(String kind, String[] arguments) {
        this.kind = kind;
        this.arguments = arguments;
    }

    @Override
    public String apply(JavacTask task) {
        try {
            Analysis analysis = new Analysis(task);
            switch (kind) {
                case "complete" -> new Completer(analysis, arguments[0]).complete();
                case "signatures" -> new Calls(analysis)
                        .signatures(Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray());
                case "describe" -> new Describer(analysis)
                        .describe(Integer.parseInt(arguments[0]), arguments[1]);
                case "define" -> new Describer(analysis).define(Integer.parseInt(arguments[0]));
                case "variables" -> new Describer(analysis).variables(List.of(arguments));
                case "uses" -> new Families(analysis).uses(arguments[0], arguments[1]);
                default -> throw new IllegalArgumentException(kind);
            }
            return analysis.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
