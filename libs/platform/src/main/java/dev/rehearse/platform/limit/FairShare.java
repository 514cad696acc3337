package dev.rehearse.platform.limit;

import java.util.List;

/** Divides slots so that nobody who wants more has fewer than another, give or take one. */
final class FairShare {
    private FairShare() {}

    /**
     * What nobody wants is divided evenly too, so that a burst need not ask first.
     *
     * @param turn moves the slots that are left over from one to the next, so that none waits for ever
     */
    static int of(int slots, List<Integer> demands, int whose, long turn) {
        int spare = slots - demands.stream().mapToInt(each -> each).sum();
        if (spare >= 0) {
            return demands.get(whose) + spare / demands.size();
        }
        int left = slots;
        int wanting = demands.size();
        for (int demand : demands.stream().sorted().toList()) {
            if (demand <= left / wanting) {
                left -= demand;
                wanting--;
            }
        }
        int level = left / wanting;
        if (demands.get(whose) <= level) {
            return demands.get(whose);
        }
        long place =
                demands.stream().limit(whose).filter(demand -> demand > level).count();
        return level + ((place + turn) % wanting < left % wanting ? 1 : 0);
    }
}
