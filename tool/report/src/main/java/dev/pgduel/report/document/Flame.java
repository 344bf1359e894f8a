package dev.pgduel.report.document;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A flame graph, with its root at the top. */
public record Flame(String title, List<Frame> frames) implements Block {
    /** A frame narrower than this could not be seen. */
    private static final double LEAST_PERCENT = 0.4;

    private static final int DEEPEST = 60;

    /** A function, placed in percent of all samples. */
    public record Frame(String name, int depth, double left, double width) {}

    public static Flame of(String title, Map<String, Long> samples) {
        List<Frame> frames = new ArrayList<>();
        double total =
                (double) samples.values().stream().mapToLong(Long::longValue).sum();
        place(
                samples.entrySet().stream()
                        .map(stack -> Map.entry(List.of(stack.getKey().split(";", -1)), 100 * stack.getValue() / total))
                        .toList(),
                0,
                0,
                frames);
        return new Flame(title, frames);
    }

    private static void place(
            List<Map.Entry<List<String>, Double>> stacks, int depth, double start, List<Frame> frames) {
        double left = start;
        for (var callee : stacks.stream()
                .filter(stack -> stack.getKey().size() > depth)
                .collect(groupingBy(stack -> stack.getKey().get(depth), TreeMap::new, toList()))
                .entrySet()) {
            double width =
                    callee.getValue().stream().mapToDouble(Map.Entry::getValue).sum();
            if (width >= LEAST_PERCENT && depth < DEEPEST) {
                frames.add(new Frame(
                        callee.getKey().replaceFirst("^([a-z0-9_]+/)+", ""),
                        depth,
                        Math.rint(left * 100) / 100,
                        Math.rint(width * 100) / 100));
                place(callee.getValue(), depth + 1, left, frames);
            }
            left += width;
        }
    }

    public int levels() {
        return frames.stream().mapToInt(Frame::depth).max().orElse(0) + 1;
    }

    @Override
    public boolean isEmpty() {
        return frames.isEmpty();
    }
}
