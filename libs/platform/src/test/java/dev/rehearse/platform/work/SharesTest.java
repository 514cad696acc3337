package dev.rehearse.platform.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SharesTest {
    private static Inbox.Lane lane(UUID project, int width) {
        return new Inbox.Lane(project, UUID.randomUUID(), width);
    }

    @Test
    void freeSlotsGoToTheProjectThatHoldsFewest() {
        Inbox.Lane large = lane(UUID.randomUUID(), 1000);
        Inbox.Lane small = lane(UUID.randomUUID(), 1000);
        assertThat(Shares.of(50, List.of(large, small), Map.of(large, 45), Map.of()))
                .isEqualTo(Map.of(small, 5));
    }

    @Test
    void aProjectStartsAlthoughAnotherHoldsEverySlotAndKeepsToItsShare() {
        Inbox.Lane large = lane(UUID.randomUUID(), 1000);
        Inbox.Lane small = lane(UUID.randomUUID(), 1000);

        assertThat(Shares.of(50, List.of(large, small), Map.of(large, 50), Map.of()))
                .isEqualTo(Map.of(small, 5));
        assertThat(Shares.of(50, List.of(large, small), Map.of(), Map.of(large.project(), 0.2)))
                .isEqualTo(Map.of(large, 10, small, 40));
    }

    @Test
    void manyBatchesGiveAProjectNoLargerShare() {
        UUID busy = UUID.randomUUID();
        Inbox.Lane other = lane(UUID.randomUUID(), 100);
        assertThat(Shares.of(60, List.of(lane(busy, 100), lane(busy, 100), lane(busy, 100), other), Map.of(), Map.of()))
                .containsEntry(other, 30);
    }

    @Property(seed = "1", tries = 200)
    void anIdleWorkerFillsItsSlotsOrEveryBatch(
            @ForAll @IntRange(min = 1, max = 300) int slots,
            @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 80) Integer> widths) {
        UUID project = UUID.randomUUID();
        Map<Inbox.Lane, Integer> granted = Shares.of(
                slots, widths.stream().map(width -> lane(project, width)).toList(), Map.of(), Map.of());
        assertThat(granted.values().stream().mapToInt(count -> count).sum())
                .isEqualTo(Math.min(
                        slots, 2 * widths.stream().mapToInt(width -> width).sum()));
        assertThat(granted).allSatisfy((lane, count) -> assertThat(count).isLessThanOrEqualTo(2 * lane.width()));
    }
}
