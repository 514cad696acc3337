package dev.rehearse.platform;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings that every service reads. As environment variables they are REHEARSE_SERVICE_KEY and so on. */
@ConfigMapping(prefix = "rehearse")
public interface Settings {
    /** Shared by the services, which show it to each other. */
    String serviceKey();

    /** The scheduler's address, for a service that runs on its own. */
    Optional<String> schedulerUrl();

    /** The platform's address, as people and deployed agents reach it. */
    Optional<String> publicUrl();

    /** This process's address, as the other replicas of its service reach it. */
    Optional<String> workerUrl();

    /** The key that may act in any project. Only the scheduler reads it. */
    Optional<String> adminKey();

    /** Encrypts the secrets of connections, in the scheduler, and of alerts' destinations, in results. */
    Optional<String> encryptionKey();

    /** Keys that only open. What they sealed is sealed again under the encryption key. */
    Optional<List<String>> oldEncryptionKeys();

    /** Connections that every project has, as a JSON array. Only the scheduler reads it. */
    Optional<String> sharedConnections();

    /** The judge for suites that name none. */
    Optional<String> judgeModel();

    Vision vision();

    interface Vision {
        /** The judge of screenshots, for requests that name none. */
        Optional<String> model();

        /** The most pixels that an image sent to a model has each way. */
        @WithDefault("1568")
        int side();

        /** How long one call may take. */
        @WithDefault("2m")
        Duration timeout();

        /** How much longer a model may go on with a call that nobody is waiting for. */
        @WithDefault("1m")
        Duration grace();

        /** How many screenshots a project may have waiting. */
        @WithDefault("1000")
        int queue();
    }

    Sandbox sandbox();

    interface Sandbox {
        /** Whether this simulation worker takes runs that have a sandbox. */
        @WithDefault("false")
        boolean enabled();

        /** Where templates are kept. */
        @WithDefault("sandboxes")
        java.nio.file.Path folder();

        /** How many it runs at once. Twice its cores, by default. */
        Optional<Integer> slots();

        /** Folders of programs that sandboxes see beside /usr. */
        Optional<List<java.nio.file.Path>> tools();

        /** Whether a suite's set-up commands have this worker's network. */
        @WithDefault("false")
        boolean setupNetwork();

        /** The most memory and disk, together, that a suite may ask for a run. */
        @WithDefault("16384")
        int maxMb();
    }

    Optional<List<String>> allowedHosts();

    /** Whether the scheduler starts the sets that are due. */
    @WithDefault("true")
    boolean fireSchedules();

    /** Whose pages may call the API. */
    Optional<List<String>> allowedOrigins();

    Optional<String> oidcIssuer();

    /** Lets people sign in at the issuer. */
    Optional<String> oidcClientId();

    Optional<String> oidcClientSecret();

    /** Lets the issuer's tokens for this audience call the API. */
    Optional<String> oidcAudience();

    /** Whom a person with no project should ask. */
    Optional<String> accessContact();

    /** How many runs a worker holds at once. */
    @WithDefault("10000")
    int slots();

    /** How long a silent worker keeps its jobs. */
    @WithDefault("15s")
    Duration lease();

    /** How long a stopping worker lets its runs go on before it hands them back. */
    @WithDefault("20s")
    Duration drain();

    /** For topics that do not exist yet. */
    @WithDefault("6")
    int partitions();

    /** How long a trace that has its root span waits for more spans. */
    @WithDefault("10s")
    Duration traceQuiet();

    /** How long a trace without a root span waits for more spans. */
    @WithDefault("10m")
    Duration traceRootWait();

    /** How long a sealed trace keeps its spans, and so can take late ones. */
    @WithDefault("24h")
    Duration traceRetention();
}
