package dev.rehearse.platform.work;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Divides a worker's free slots evenly between projects, and within a project between its batches. */
final class Shares {
    private static final int SLOTS_PER_RESERVED = 10;

    private Shares() {}

    /**
     * A batch may hold twice its width, so that its connections stay busy while finished runs are stored and new ones
     * claimed. It is topped up in steps, since each claim is a transaction. A tenth more slots are kept for projects that hold
     * next to none, so that they start at once however long the runs of a busy one are.
     *
     * @param limits the share of the slots that a project may hold, where it has one
     */
    static Map<Inbox.Lane, Integer> of(
            int slots, Collection<Inbox.Lane> waiting, Map<Inbox.Lane, Integer> running, Map<UUID, Double> limits) {
        Map<UUID, Integer> byProject = new HashMap<>();
        running.forEach((lane, count) -> byProject.merge(lane.project(), count, Integer::sum));
        Map<Inbox.Lane, Integer> holding = new HashMap<>(running);
        List<Inbox.Lane> wanting = new ArrayList<>(waiting);
        wanting.removeIf(lane -> running.getOrDefault(lane, 0) > lane.width() + lane.width() / 4);
        Comparator<Inbox.Lane> neediest = Comparator.<Inbox.Lane>comparingInt(
                        lane -> byProject.getOrDefault(lane.project(), 0))
                .thenComparingInt(lane -> holding.getOrDefault(lane, 0));
        int reserved = Math.ceilDiv(slots, SLOTS_PER_RESERVED);
        int free =
                slots - byProject.values().stream().mapToInt(Integer::intValue).sum();
        Map<Inbox.Lane, Integer> granted = new LinkedHashMap<>();
        while (free > -reserved && !wanting.isEmpty()) {
            Inbox.Lane lane = Collections.min(wanting, neediest);
            int held = byProject.getOrDefault(lane.project(), 0);
            if (held >= slots * limits.getOrDefault(lane.project(), 1.0)
                    || (free <= 0 && held >= reserved)
                    || holding.getOrDefault(lane, 0) >= 2 * lane.width()) {
                wanting.remove(lane);
            } else {
                granted.merge(lane, 1, Integer::sum);
                byProject.merge(lane.project(), 1, Integer::sum);
                holding.merge(lane, 1, Integer::sum);
                free--;
            }
        }
        return granted;
    }
}
