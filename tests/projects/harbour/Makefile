CFLAGS += -O2 -g -std=c11 -Wall -Wextra -Werror -fPIC -fopenacc -MMD -MP

harbour: main.o libfleet.a libtariffs.so
	$(CC) $(LDFLAGS) -fopenacc main.o -L. -lfleet -ltariffs -Wl,-rpath,'$$ORIGIN' -o $@

libfleet.a: fleet.o scales.o
	$(AR) rcs $@ $^

libtariffs.so: tariffs.o
	$(CC) $(LDFLAGS) -shared $^ -o $@

-include $(wildcard *.d)
