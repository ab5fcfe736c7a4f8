if (process.env.LAST_FAILS) throw new Error('the last step fails');
