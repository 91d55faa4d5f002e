FFLAGS ?= -O2
OBJECTS := materials.o fields.o diffusion.o main.o

channel: $(OBJECTS) clock.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.F90 | modules
	$(FC) $(FFLAGS) -DSTEPS=25 -J modules -I modules -c $< -o $@

%.o: %.f | modules
	$(FC) $(FFLAGS) -J modules -I modules -c $< -o $@

modules:
	mkdir $@

fields.o: materials.o
diffusion.o: fields.o
main.o: diffusion.o
