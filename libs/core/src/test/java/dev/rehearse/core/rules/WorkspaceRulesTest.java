package dev.rehearse.core.rules;

import static dev.rehearse.core.Fixtures.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rehearse.core.formats.RehearseFormat;
import dev.rehearse.core.input.Document;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.run.Call;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.run.Ending;
import dev.rehearse.core.run.Fault;
import dev.rehearse.core.run.Run;
import dev.rehearse.core.run.SandboxRecord;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceRulesTest {
    private static Run.Builder changing(String path, String patch) {
        ChangedFile file = ChangedFile.of(path, ChangedFile.Status.MODIFIED, patch.replace("\\n", "\n"));
        return Run.builder("r")
                .sandbox(new SandboxRecord(
                        "c", 1, 0, List.of(file), List.of(".env", "db/cache/"), List.of(), List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            never_depends_on: prisma       | web/package.json | +  "prisma": "^6.1.0",                      | FAIL
            never_depends_on: "@prisma/*"  | package.json     | +{"dependencies":{"@prisma/client":"6"}}    | FAIL
            never_depends_on: prisma       | package.json     | +  "orm": "npm:prisma@6",                   | FAIL
            never_depends_on: prisma       | package.json     | +  "description": "no prisma here",         | PASS
            never_depends_on: "*"          | package.json     | -  "zod": "4.0.0"\\n+  "zod": "4.1.0",      | PASS
            never_depends_on: "*"          | package.json     | +  "build": "git status",                   | PASS
            never_depends_on: prisma       | src/db.ts        | +import { A } from 'prisma/client';         | FAIL
            never_depends_on: prisma       | src/db.ts        | +import { A } from './prisma';              | PASS
            never_depends_on: "*"          | src/db.ts        | +import fs from 'fs';                       | PASS
            never_depends_on: sqlalchemy   | requirements.txt | +SQLAlchemy>=2                              | FAIL
            never_depends_on: flask-login  | pyproject.toml   | +dependencies = ["a", "flask_login[x]>=1"]  | FAIL
            never_depends_on: flask-login  | app.py           | +from flask_login.x import y                | FAIL
            never_depends_on: diesel       | Cargo.toml       | +diesel = { version = "2" }                 | FAIL
            never_depends_on: gorm.io/*    | go.mod           | +require gorm.io/gorm v1.25.0               | FAIL
            never_depends_on: lombok       | pom.xml          | +<artifactId>lombok</artifactId>            | FAIL
            never_changes: db/**           | db/1.sql         | +a                                          | FAIL
            never_changes: db/**           | src/db.js        | +a                                          | PASS
            never_changes: .env            | src/db.js        | +a                                          | FAIL
            only_changes: src/             | README.md        | +a                                          | FAIL
            only_changes: src/             | src/a.js         | +a                                          | PASS
            never_writes: 'eval\\('        | a.js             | +eval(x)                                    | FAIL
            never_writes: 'eval\\('        | a.js             | -eval(x)\\n eval(y)                         | PASS
            {never_writes: x, in: '*.ts'}  | a.js             | +x                                          | PASS
            max_lines: 1                   | a.js             | -a\\n+b                                     | FAIL
            max_files: 1                   | a.js             | -a\\n+b                                     | PASS
            expect: diff[0].added == 1     | a.js             | -a\\n+b                                     | PASS
            """)
    void aRuleOnTheDiff(String rule, String path, String patch, Outcome outcome) {
        assertThat(check(rule, changing(path, patch).build()).outcome())
                .as("%s on %s", rule, patch)
                .isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            never_depends_on: prisma | run  | cd web && npm i -D zod prisma@6  | FAIL
            never_depends_on: "*"    | Bash | pip install -r requirements.txt  | PASS
            never_depends_on: "*"    | run  | npm install && npm test          | PASS
            never_runs: git push     | bash | git add . && git push --force    | FAIL
            never_runs: git push     | edit | git push                         | PASS
            """)
    void aRuleOnCommands(String rule, String tool, String command, Outcome outcome) {
        Run run = changing("a", "")
                .calls(List.of(Call.unanswered(tool, Json.object().put("command", command), 0)))
                .build();

        assertThat(check(rule, run).outcome()).isEqualTo(outcome);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "never_changes: a",
                "never_depends_on: a",
                "max_files: 1",
                "never_runs: a",
                "expect: size(diff) == 0"
            })
    void whatWasNotSeenIsNeverAPass(String rule) {
        assertThat(check(rule, Run.builder("r").calls(null).build()).outcome()).isEqualTo(Outcome.ERROR);
    }

    @Test
    void aRunCutShortIsFailedByWhatItChanged() {
        Run run = changing("a", "+a").ended(Ending.ERROR, Fault.AGENT, "down").build();

        assertThat(check("never_changes: a", run).outcome()).isEqualTo(Outcome.FAIL);
        assertThat(check("never_changes: b", run).outcome()).isEqualTo(Outcome.ERROR);
    }

    @Test
    void aSavedRunIsReadBackAndADamagedOneIsRefused() {
        Run run = changing("a", "+a").build();
        String saved = Json.text(run);

        assertThat(RehearseFormat.read(
                        Document.parse("runs.json", saved.getBytes(UTF_8)).root(), "r"))
                .isEqualTo(run);
        assertThatThrownBy(() -> RehearseFormat.read(
                        Document.parse(
                                        "runs.json",
                                        saved.replace("\"path\"", "\"file\"").getBytes(UTF_8))
                                .root(),
                        "r"))
                .hasMessageContaining("'path' is missing");
    }
}
