// A top-level `var` is a variable like any other.
var names = new ArrayList<String>()
void add(String name) { names.add(name); }
add("one"); add("three")
var letters = 0
names.forEach(name -> letters += name.length())
var name = "outer"
names.replaceAll(name -> name.toUpperCase())
var counter = new Object() { int count = 7; }
counter.count++
System.out.println(names + " " + letters + " " + name + " " + counter.count)
var letters = List.of('a', 'b')
System.out.println(letters)
/exit
