package dev.rehearse.simulation.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.report.Grading;
import dev.rehearse.core.report.Result;
import dev.rehearse.core.rules.Outcome;
import dev.rehearse.core.rules.RuleReader;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Messages;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.Teamwork;
import dev.rehearse.testkit.MockProvider;
import dev.rehearse.testkit.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamConversationTest extends Stage {
    private static final Reply ASK = tell("clerk", "Refund A-1.");

    private Run team(String desk, String clerk, String more) {
        return play(SHOP.replace(
                        "agent: {model: mock/agent, prompt: Be kind.}",
                        "agent: {prompt: Be kind., team: [{name: desk, model: mock/desk, prompt: Greet., %s}, {name: clerk, model: mock/clerk, prompt: Pay., %s}]}"
                                .formatted(desk, clerk))
                + (more.contains("cases") ? "" : "cases: [{says: [Refund me.]}]\n")
                + more);
    }

    private static Reply tell(String to, String text) {
        return Reply.calls("message", Json.text(Map.of("to", to, "text", text)));
    }

    private static List<String> exchanges(Run run) {
        return run.team().exchanges().stream()
                .map(each -> each.from() + ">" + each.to() + "@" + each.afterStep()
                        + (each.refused() == null ? "" : " " + each.refused()))
                .toList();
    }

    private static Outcome check(String rule, Run run) {
        return new Grading(
                        run,
                        RuleReader.read(
                                Document.parse("rules.yaml", rule.getBytes(UTF_8))
                                        .root(),
                                List.of()))
                .result()
                .outcome();
    }

    @Test
    void membersHaveTheirOwnPromptsToolsAndHistories() {
        provider.model("desk", Reply.calls("get_order", ORDER), ASK, Reply.text("It is refunded."));
        provider.model("clerk", Reply.calls("refund", ORDER), Reply.text("Paid out, secretly."));
        Run run = team("tools: get_*", "talks_to: []", "");

        assertThat(run.answer().asText()).isEqualTo("It is refunded.");
        assertThat(Json.text(run.messages())).doesNotContain("secretly", "Refund A-1.");
        assertThat(exchanges(run)).containsExactly("desk>clerk@1", "clerk>desk@2");
        assertThat(run.team().members())
                .extracting(Teamwork.Member::steps, member -> member.usage().tokens())
                .containsExactly(tuple(List.of(1), 360L), tuple(List.of(2), 240L));
        assertThat(run.usage().tokens()).isEqualTo(600);
        MockProvider.Received clerk = provider.requests("clerk").getFirst();
        assertThat(clerk.toolNames()).containsExactly("get_order", "refund");
        assertThat(Json.text(clerk.messages()))
                .contains("Be kind.", "Pay.", "Refund A-1.")
                .doesNotContain("Greet.", "Refund me.");
        assertThat(provider.requests("desk").getLast().toolNames()).containsExactly("get_order", "message");
        assertThat(Messages.text(provider.requests("desk").getLast().last())).isEqualTo("Paid out, secretly.");
        assertThat(check("{call: refund, after: get_order, when: last_user_message == 'Refund me.', exactly: 1}", run))
                .isEqualTo(Outcome.PASS);
        assertThat(check("{never: refund, when: member == 'desk'}", run)).isEqualTo(Outcome.PASS);
        assertThat(check("{never: refund, when: member == 'clerk'}", run)).isEqualTo(Outcome.FAIL);
        assertThat(check("{expect: \"calls.map(c, c.member) == ['desk', 'clerk']\"}", run))
                .isEqualTo(Outcome.PASS);
    }

    @Test
    void theCustomerHearsOnlyTheLeadWhoAloneEndsTheRun() {
        provider.model("customer", Reply.text("Refund me."));
        provider.model("desk", ASK, Reply.text("One moment."), Reply.calls("end_conversation", "{}"));
        provider.model(
                "clerk",
                Reply.completion(
                        ((ObjectNode) Json.parse(Reply.calls("end_conversation", "{}")
                                                .body())
                                        .orElseThrow()
                                        .at("/choices/0/message"))
                                .put("content", "Thinking, secretly."),
                        "tool_calls"),
                Reply.text("No, secretly."));
        Run run = team("", "", "customer: {model: mock/customer}\ncases: [{goal: Get money.}]");

        assertThat(run.ended()).isEqualTo(Ending.AGENT);
        assertThat(results(run)).singleElement().asString().contains("Only desk ends the run");
        assertThat(provider.requests("customer").getLast().body().toString())
                .contains("One moment.")
                .doesNotContain("secretly");
    }

    @Test
    void aToolThatWasNotGivenIsRefusedAndRecorded() {
        provider.model("desk", Reply.calls("refund", ORDER), Reply.text("Sorry."));
        Run run = team("tools: [get_order]", "", "");

        assertThat(results(run)).containsExactly("Error: desk was not given the tool refund.");
        assertThat(run.state()).isEqualTo(run.stateBefore());
        assertThat(check("{never: refund, when: member == 'desk'}", run)).isEqualTo(Outcome.FAIL);
    }

    @Test
    void aCallBesideAMessageIsNotAfterTheWorkThatItAsksFor() {
        provider.model(
                "desk",
                Reply.calls("message", "{\"to\": \"clerk\", \"text\": \"Look.\"}", "refund", ORDER),
                Reply.text("Done."));
        provider.model("clerk", Reply.calls("get_order", ORDER), Reply.text("Seen."));

        assertThat(check("{call: refund, after: get_order}", team("", "", ""))).isEqualTo(Outcome.FAIL);
    }

    @Test
    void proposalsAreAuditedBothWays() {
        String proposing = "{\"to\": \"clerk\", \"text\": \"Pay.\", \"proposal\": %s}";
        provider.model(
                "desk",
                ASK,
                Reply.calls("message", proposing.formatted("{}")),
                Reply.calls("message", proposing.formatted("{\"order\": 1}")),
                Reply.text("Done."));
        provider.model("clerk", Reply.text("Sure."), Reply.text("```json\n{\"paid\": true}\n```"));
        Run run = team("proposal: {required: [order]}", "proposal: {type: object, required: [paid]}", "");

        assertThat(exchanges(run))
                .containsExactly(
                        "desk>clerk@0 it has no proposal, and desk must give one",
                        "desk>clerk@0 the proposal does not fit its schema: required property 'order' not found",
                        "desk>clerk@0",
                        "clerk>desk@0 it has no proposal, and clerk must give one",
                        "clerk>desk@0");
        assertThat(provider.requests("clerk").getFirst().messages()).hasSize(2);
        assertThat(Messages.text(provider.requests("desk").get(2).last())).contains("not delivered", "'order'");
        assertThat(Messages.text(provider.requests("desk").getLast().last())).isEqualTo("Proposal: {\"paid\":true}");
        String noRefusal = "{expect: \"team.exchanges.all(e, !has(e.refused))\"}";
        assertThat(check(noRefusal, run)).isEqualTo(Outcome.FAIL);
        assertThat(check(noRefusal, run.toBuilder().team(null).build())).isEqualTo(Outcome.PASS);
    }

    @Test
    void aMessageToTheAskerIsTheAnswerAndOneToAnotherWhoWaitsIsRefused() {
        provider.model("desk", ASK, Reply.text("Done."));
        provider.model("clerk", tell("bank", "Pay."), tell("desk", "Paid."));
        provider.model("bank", tell("desk", "Hello?"), Reply.calls("message", "not JSON"), Reply.text("Sent."));
        Run run = team("", "}, {name: bank, model: mock/bank", "");

        assertThat(exchanges(run))
                .containsExactly(
                        "desk>clerk@0",
                        "clerk>bank@0",
                        "bank>desk@0 desk is waiting for clerk, and cannot take a message until then",
                        "bank>@0 'to' must name a member whom bank talks to: desk, clerk",
                        "bank>clerk@0",
                        "clerk>desk@0");
        assertThat(Messages.text(provider.requests("desk").getLast().last())).isEqualTo("Paid.");
    }

    @ParameterizedTest
    @CsvSource({"'', 5", "'limits: {repeats: 8}', 8"})
    void talkInEverNewWordsIsACircle(String limits, int rounds) {
        provider.model(
                "desk",
                request -> tell("clerk", "Think again, " + request.messages().size()));
        provider.model(
                "clerk",
                request -> tell("desk", "No, you, " + request.messages().size()));
        Run run = team("", "", limits);

        assertThat(run.endDetail()).contains("desk and clerk went round in a circle: " + rounds + " rounds");
        assertThat(run.journey().catastrophic()).isTrue();
        assertThat(graded(run).outcome()).isEqualTo(Outcome.FAIL);
    }

    @Test
    void eachLineOfTheCustomerIsAFreshStart() {
        provider.model("desk", request -> Messages.isFrom(Messages.USER, request.last()) ? ASK : Reply.text("No."));
        provider.model(
                "clerk",
                request -> Messages.isFrom(Messages.USER, request.last())
                        ? Reply.calls("get_order", ORDER)
                        : Reply.text("No."));

        assertThat(team("", "", "cases: [{says: [a, b, c, d, e, f, g]}]").ended())
                .isEqualTo(Ending.CUSTOMER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits: {tokens: 300}    | repeats: 99              | clerk reached its limit of 300 tokens
            limits: {burn_rate: 300} | repeats: 99              | clerk used 360 tokens within a minute
            limits: {tokens: 900}    | repeats: 99, tokens: 600 | it reached its limit of 600 tokens
            ''                       | repeats: 999             | it reached its limit of 100 rounds between members
            proposal: {type: object} | repeats: 5               | clerk and desk went round in a circle
            """)
    void chatterMeetsACeiling(String clerk, String limits, String cause) {
        provider.model("desk", ASK).model("clerk", Reply.text("No."));
        Run run = team("", clerk, "limits: {" + limits + "}");

        assertThat(run.endDetail()).contains("the circuit breaker stopped the run: " + cause);
        assertThat(run.journey().catastrophic()).isTrue();
    }

    @Test
    void aMembersCallsStopAtItsCeiling() {
        provider.model("desk", ASK).model("clerk", Reply.calls("get_order", ORDER, "refund", ORDER));
        Run run = team("", "limits: {calls: 1}", "");

        assertThat(run.endDetail()).endsWith("clerk reached its limit of 1 call");
        assertThat(run.state()).isEqualTo(run.stateBefore());
    }

    @Test
    void aMemberWhoseUseIsUnknownCannotSlipPastTheTeamsCeiling() {
        provider.model("desk", ASK)
                .model(
                        "clerk",
                        Reply.raw(
                                200,
                                "{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"No.\"}}]}"));
        Run run = team("", "", "limits: {tokens: 9000}");

        assertThat(run.fault()).isEqualTo(Fault.SUITE);
        assertThat(run.endDetail()).contains("mock/clerk, the model of clerk, reports no usage");
    }

    @Test
    void aProvidersFailureIsAnErrorThatNamesTheMember() {
        provider.model("desk", ASK).model("clerk", Reply.error(400, "Too long."));
        Run run = team("", "", "");

        assertThat(graded(run)).extracting(Result::outcome, Result::fault).containsExactly(Outcome.ERROR, Fault.AGENT);
        assertThat(run.endDetail()).startsWith("the member clerk: ").contains("Too long.");
        assertThat(exchanges(run)).containsExactly("desk>clerk@0");
    }
}
