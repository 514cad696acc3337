package dev.rehearse.core.picture;

import java.awt.AlphaComposite;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares a picture with its baseline, pixel by pixel. A pixel that only one of them has differs. */
public final class Difference {
    private static final int CHANGED = 0xd81b60;

    private Difference() {}

    /** The share of pixels that differ: 0 only where none does. */
    public static double share(Picture picture, Picture baseline) {
        if (Arrays.equals(picture.file(), baseline.file())) {
            return 0;
        }
        return Canvas.withRoomFor(picture.pixels() + baseline.pixels(), () -> {
            long shared =
                    (long) Math.min(picture.width(), baseline.width()) * Math.min(picture.height(), baseline.height());
            long all = picture.pixels() + baseline.pixels() - shared;
            return (double) (all - compare(picture.decode(), baseline.decode(), null)) / all;
        });
    }

    /** A PNG of the picture, faded, with what differs in a strong colour. */
    public static byte[] drawn(Picture picture, Picture baseline) {
        return Canvas.withRoomFor(2 * picture.pixels() + baseline.pixels(), () -> {
            BufferedImage drawing = new BufferedImage(picture.width(), picture.height(), BufferedImage.TYPE_INT_RGB);
            compare(picture.decode(), baseline.decode(), drawing);
            return Canvas.png(drawing);
        });
    }

    /** Returns how many pixels are the same. */
    private static long compare(BufferedImage picture, BufferedImage baseline, @Nullable BufferedImage drawing) {
        int width = picture.getWidth();
        Row mine = new Row(width);
        Row theirs = new Row(width);
        long same = 0;
        for (int y = 0; y < picture.getHeight(); y++) {
            int shared = y < baseline.getHeight() ? Math.min(width, baseline.getWidth()) : 0;
            int[] row = mine.read(picture, y);
            int[] other = theirs.read(baseline, y);
            for (int x = 0; x < width; x++) {
                boolean equal = x < shared && row[x] == other[x];
                same += equal ? 1 : 0;
                row[x] = equal ? (row[x] >> 2 & 0x3f3f3f) + 0xc0c0c0 : CHANGED;
            }
            if (drawing != null) {
                drawing.getRaster().setDataElements(0, y, width, 1, row);
            }
        }
        return same;
    }

    /** A row of pixels as ARGB. Drawing converts them natively, where getRGB makes several calls for each. */
    private static final class Row {
        private final BufferedImage line;
        private final Graphics2D brush;

        Row(int width) {
            line = new BufferedImage(width, 1, BufferedImage.TYPE_INT_ARGB);
            brush = line.createGraphics();
            brush.setComposite(AlphaComposite.Src);
        }

        int[] read(BufferedImage image, int y) {
            brush.drawImage(image, 0, -y, null);
            return ((DataBufferInt) line.getRaster().getDataBuffer()).getData();
        }
    }
}
