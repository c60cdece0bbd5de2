/* For cc65: a prime sieve, a CRC and a Shell sort over 32 KB. It exits with a sum of their results. */
#define FLAGS 16384u
#define ITEMS 8000u

static unsigned char is_composite[FLAGS];
static unsigned short items[ITEMS];
static unsigned short crc;

static void add_to_crc(unsigned char byte) {
    unsigned char bit;
    crc ^= (unsigned short)byte << 8;
    for (bit = 0; bit < 8; ++bit)
        crc = crc & 0x8000u ? crc << 1 ^ 0x1021 : crc << 1;
}

static void run_sieve(void) {
    unsigned short i, k;
    for (i = 2; i < FLAGS; ++i)
        for (k = i + i; !is_composite[i] && k < FLAGS; k += i)
            is_composite[k] = 1;
}

static void sort_items(void) {
    unsigned short gap, i, k, item;
    for (gap = 3280; gap; gap /= 3) {
        for (i = gap; i < ITEMS; ++i) {
            item = items[i];
            for (k = i; k >= gap && items[k - gap] > item; k -= gap)
                items[k] = items[k - gap];
            items[k] = item;
        }
    }
}

int main(void) {
    unsigned short round, i;
    for (round = 0; round < 6; ++round) {
        run_sieve();
        for (i = 0; i < ITEMS; ++i) {
            add_to_crc(is_composite[i + round]);
            items[i] = crc;
        }
        sort_items();
        crc += items[round * 100];
    }
    return (crc ^ crc >> 6 ^ crc >> 12) & 63;
}
