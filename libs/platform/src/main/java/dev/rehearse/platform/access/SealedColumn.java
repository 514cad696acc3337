package dev.rehearse.platform.access;

/**
 * Where a service keeps secrets under the encryption key. The table has an {@code id}.
 *
 * @param context SQL for what a row's secret is bound to
 * @param name SQL for what an operator knows a row by
 */
public record SealedColumn(Purpose purpose, String table, String column, String context, String name) {
    /** Each has a key of its own, derived from the encryption key and this name. */
    public enum Purpose {
        CONNECTIONS,
        DESTINATIONS
    }
}
