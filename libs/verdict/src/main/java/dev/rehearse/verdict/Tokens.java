package dev.rehearse.verdict;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts tokens in the o200k encoding. Other models' tokenizers differ a little. */
final class Tokens {
    private static final int LONGEST_REMEMBERED = 64;
    /** Encoding is slow on an endless word, so one is counted in stretches, with a margin for each cut. */
    private static final int LONGEST_STRETCH = 2048;

    private static final int MARGIN = 4;

    private record Word(String text, int tokens) {}

    /** By hash. Words are immutable, so threads that race only count one twice. */
    private static final @Nullable Word[] REMEMBERED = new Word[1 << 16];

    private Tokens() {}

    /** A bound that needs no vocabulary: a token is at least one byte. */
    static int atMost(String text) {
        return text.getBytes(UTF_8).length;
    }

    static boolean fit(String text, int room) {
        return count(text, room, Integer.MAX_VALUE) <= room;
    }

    /** Like {@link #fit}, but it counts only until the rest would fit even at a token for each byte. */
    static boolean fitWhole(String text, int bytes, int room) {
        return count(text, room, bytes - room) <= room;
    }

    static int count(String text) {
        return count(text, Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    /** The start of the text, as much of it as fits, and never less than a character. */
    static String head(String text, int room) {
        return head(text, room, UnaryOperator.identity());
    }

    /** @param written what the start becomes in a prompt */
    static String head(String text, int room, UnaryOperator<String> written) {
        String head = text;
        for (int tokens = count(written.apply(head));
                tokens > room && head.length() > 2;
                tokens = count(written.apply(head))) {
            int length = (int) Math.max(2, 0.95 * head.length() * room / tokens);
            head = head.substring(0, boundary(head, length));
        }
        return head;
    }

    /** This index, or the one before if it would part a surrogate pair. */
    static int boundary(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    /**
     * Words are counted apart, and most only once.
     *
     * @param enough it stops beyond this many tokens
     * @param saving and once it has counted this many fewer tokens than characters
     */
    private static int count(String text, int enough, int saving) {
        int tokens = 0;
        int start = 0;
        while (start < text.length() && tokens <= enough && start - tokens < saving) {
            int limit = Math.min(text.length(), start + LONGEST_STRETCH);
            int hash = text.charAt(start);
            int end = start + 1;
            for (; end < limit && !parts(text.charAt(end - 1), text.charAt(end)); end++) {
                hash = 31 * hash + text.charAt(end);
            }
            tokens += word(text, start, end, hash) + (end - start == LONGEST_STRETCH ? MARGIN : 0);
            start = end;
        }
        return tokens;
    }

    /** No token goes on over a space that follows a word, or past a number's end. JSON may have only the latter. */
    private static boolean parts(char before, char after) {
        return after == ' ' ? !isSpace(before) : isDigit(before) && after <= '~' && !isDigit(after);
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isSpace(char character) {
        return character <= ' ' || (character > '~' && Character.isSpaceChar(character));
    }

    private static int word(String text, int start, int end, int hash) {
        int slot = (hash ^ (hash >>> 16)) & (REMEMBERED.length - 1);
        Word known = REMEMBERED[slot];
        if (known != null && known.text().length() == end - start && text.startsWith(known.text(), start)) {
            return known.tokens();
        }
        String word = text.substring(start, end);
        int tokens = Vocabulary.ENCODING.countTokensOrdinary(word);
        if (word.length() <= LONGEST_REMEMBERED) {
            REMEMBERED[slot] = new Word(word, tokens);
        }
        return tokens;
    }

    private static final class Vocabulary {
        static final Encoding ENCODING = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);
    }
}
