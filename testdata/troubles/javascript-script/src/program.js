console.log(Number(process.argv[2]) * 2); // in the program
process.exit(0);
console.log('never'); // after the exit
