package dev.rehearse.simulation.team;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rehearse.core.journey.Circles;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.core.suite.Limits;
import dev.rehearse.core.suite.TeamMember;
import dev.rehearse.core.text.Words;
import dev.rehearse.simulation.agent.Player;
import dev.rehearse.simulation.scene.Ended;
import dev.rehearse.simulation.scene.Scene;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Carries, audits and records every message between members. One member works at a time, and whoever asked it waits.
 * A member who waits is never set to work, so the chain of requests is at most as long as the team.
 */
final class Switchboard {
    private record Line(MemberSeat seat, Player player) {}

    /** A message whose reader is at work on it. */
    private static final class Request {
        final String asker;
        final String asked;

        @Nullable
        Letter answer;

        Request(String asker, String asked) {
            this.asker = asker;
            this.asked = asked;
        }
    }

    private final Scene scene;
    private final Circles circles;
    private final SequencedMap<String, Line> lines = new LinkedHashMap<>();
    private final Deque<Request> open = new ArrayDeque<>();
    private final List<Teamwork.Exchange> exchanges = new ArrayList<>();
    private int rounds;

    Switchboard(Scene scene) {
        this.scene = scene;
        this.circles = new Circles(requireNonNullElse(scene.suite.limits().repeats(), Limits.DEFAULT_REPEATS));
    }

    /** The first one leads. */
    void connect(MemberSeat seat, Player player) {
        lines.put(seat.member.name(), new Line(seat, player));
    }

    /** Returns whether the lead ended the conversation. */
    boolean tellLead(String customerLine) throws Ended, InterruptedException {
        // To look the same thing up for each of the customer's lines is no loop.
        scene.forgetCalls();
        circles.startAfresh();
        Line lead = lines.firstEntry().getValue();
        lead.seat().hear(customerLine);
        return lead.player().answer();
    }

    /** Returns what the sender is told: the answer, or why there is none. */
    String send(TeamMember sender, Letter letter) throws Ended, InterruptedException {
        Optional<String> refusal = wrongAddress(sender, letter.to()).or(() -> letter.misfit(sender));
        if (refusal.isPresent()) {
            return refuse(sender, letter, refusal.get());
        }
        keep(sender, letter, null);
        if (isWaitingForAnswer(letter.to())) {
            open.getLast().answer = letter;
            return "Delivered as your answer.";
        }
        Letter answer = ask(new Request(sender.name(), letter.to()), letter);
        endRound(sender.name(), letter.to(), "");
        return answer.body();
    }

    /** Whether the member at work has answered the one who asked it. */
    boolean answered() {
        return !open.isEmpty() && open.getLast().answer != null;
    }

    void watch(Call call) {
        circles.after(call);
    }

    /** Calls that repeat from round to round can show a circle before its rounds are up. */
    void checkForLoop() throws Ended {
        Optional<String> loop = scene.newLoop();
        if (loop.isEmpty()) {
            return;
        }
        String lead = lines.firstEntry().getKey();
        String asker = open.isEmpty() ? lead : open.getLast().asker;
        List<String> partners = open.isEmpty() ? List.copyOf(lines.keySet()) : List.of(open.getLast().asked);
        throw Ended.byBreaker(partners.stream()
                .filter(asked -> circles.stalled(asker, asked))
                .findFirst()
                .map(asked -> Circles.describe(asker, asked, loop.get()))
                .orElse((open.isEmpty() ? lead : open.getLast().asked + ", asked by " + asker + ",")
                        + " was in a loop: " + loop.get()));
    }

    Teamwork teamwork() {
        return new Teamwork(
                lines.values().stream().map(line -> line.seat().account()).toList(), List.copyOf(exchanges));
    }

    private Letter ask(Request request, Letter letter) throws Ended, InterruptedException {
        Line line = requireNonNull(lines.get(request.asked));
        TeamMember reader = line.seat().member;
        open.addLast(request);
        line.seat().hear("Message from " + request.asker + ":\n\n" + letter.body());
        while (request.answer == null) {
            line.player().answer();
            if (!answered()) {
                Letter words = Letter.ofAnswer(request.asker, line.seat().lastWords(), reader);
                Optional<String> misfit = words.misfit(reader);
                if (misfit.isPresent()) {
                    line.seat()
                            .hear(refuse(reader, words, misfit.get())
                                    + " Answer again, with only JSON that fits your schema.");
                } else {
                    keep(reader, words, null);
                    request.answer = words;
                }
            }
        }
        open.removeLast();
        return request.answer;
    }

    private Optional<String> wrongAddress(TeamMember sender, String to) {
        if (isWaitingForAnswer(to)) {
            return answered() ? Optional.of(to + " has been answered already") : Optional.empty();
        }
        if (!sender.talksTo().contains(to)) {
            return Optional.of(
                    sender.talksTo().isEmpty()
                            ? sender.name() + " may only answer"
                            : "'to' must name a member whom " + sender.name() + " talks to: "
                                    + String.join(", ", sender.talksTo()));
        }
        return open.stream()
                .filter(request -> request.asker.equals(to))
                .findFirst()
                .map(request -> to + " is waiting for " + request.asked + ", and cannot take a message until then");
    }

    private boolean isWaitingForAnswer(String member) {
        return !open.isEmpty() && open.getLast().asker.equals(member);
    }

    private String refuse(TeamMember sender, Letter letter, String why) throws Ended {
        keep(sender, letter, why);
        endRound(
                sender.name(),
                lines.containsKey(letter.to()) ? letter.to() : "a member who does not exist",
                ". The last message was refused, because " + why);
        return "Error: not delivered, because " + why + ".";
    }

    private void keep(TeamMember sender, Letter letter, @Nullable String refused) {
        exchanges.add(new Teamwork.Exchange(
                sender.name(), letter.to(), letter.text(), letter.proposal(), refused, scene.calls.size()));
    }

    private void endRound(String asker, String asked, String detail) throws Ended {
        Optional<String> circle = circles.afterRound(asker, asked);
        if (circle.isPresent()) {
            throw Ended.byBreaker(circle.get() + detail);
        }
        if (++rounds >= scene.suite.limits().calls()) {
            throw Ended.byBreaker("it reached its limit of " + Words.count(rounds, "round")
                    + " between members, which limits.calls sets");
        }
    }
}
